// The compiler's whole way through a module: reading each kernel, following it, and writing it out.
#pragma once

#include "fuzz.hpp"
#include "ir/kernel/language.hpp"

namespace fuzz {

using namespace reprise;
using namespace reprise::ir;

/// Arguments that suit the parameters. The bits of `choice` choose among them.
inline Situation situation_for(const Body& body, uint32_t choice) {
  Situation situation{.shape = {2, {96, 1 + (choice & 3), 1}, {16, 1, 1}},
                      .is_open = (choice & 4) != 0};
  if (choice & 8)
    situation = {.shape = {.local = {body.text != nullptr, 1, 1}}};
  for (const Id id : body.parameters) {
    const bool is_pointer = body.type_of(id).code == spv::OpTypePointer;
    const bool is_struct = is_pointer && body.space_of(id) == spv::StorageClassFunction;
    const size_t first = situation.words.size(),
                 count = ((is_struct ? body.pointee_of(id) : body.type_of(id)).size + 3) / 4;
    if (first + count > max_words)
      refuse("has too many arguments");
    for (size_t word = 0; word < count; ++word) {
      situation.words.push_back(word % 2 ? 0 : choice >> 16);
      situation.roots[first + word] = word % 2 == 0 && word + 1 < count &&
                                      (is_struct ? choice >> (8 + word / 2 % 8) & 1 : is_pointer);
      situation.hidden[first + word] = (choice & 16) && !situation.roots[first + word];
    }
    situation.starts.push_back(situation.words.size());
  }
  return situation;
}

inline Recipe recipe_for(const std::shared_ptr<const Analysis>& analysis, uint32_t choice) {
  const Situation& situation = analysis->situation;
  Recipe recipe;
  Stage stage{analysis, {Way::Style(choice >> 5 & 1), choice & 64}};
  if (choice >> 14 & 1 && !analysis->trees.empty()) {
    Order order;
    for (const Tree& tree : analysis->trees)
      order.insert(order.end(), tree.order.begin(), tree.order.end());
    stage.way = {.orders = Orders{order, order, {48, 1U << (choice & 4)}}};
    recipe.takes_orders = choice & 64;
  }
  for (size_t word = 0; word < situation.words.size(); ++word)
    stage.sources.push_back(situation.roots[word]               ? Source{Source::Kind::pointer}
                            : word && situation.roots[word - 1] ? Source{}
                                                                : Source{Source::Kind::data});
  stage.fenced = situation.roots;
  recipe.pointers.resize(1);
  recipe.locals = 1;
  recipe.data_words = 3;
  recipe.rounds = {{{{situation.shape, false, {stage, stage}}}, 2}};
  Phase& phase = recipe.rounds[0].phases[0];
  phase.is_open = situation.is_open;
  phase.lone_pointers = {0};
  if (!situation.is_open && (choice & 128))
    recipe.chain_group = {64, 1, 1};
  phase.is_launch = !recipe.is_chain();
  return recipe;
}

/// Gives the joined kernel, or nothing for a kernel that is left alone.
inline std::optional<std::string> compile(const Language& language, const Reader& reader,
                                          std::string_view kernel, uint32_t choice) {
  std::shared_ptr<const Analysis> analysis;
  const ur_result_t result = result_of([&] {
    const auto body = std::make_shared<const Body>(reader.read(kernel, choice >> 15 & 1));
    analysis = std::make_shared<const Analysis>(analyze(body, situation_for(*body, choice)));
  });
  require(!result || result == UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
          "a kernel is followed, or left alone");
  if (!analysis)
    return std::nullopt;
  for (const Access& access : analysis->effects.accesses)
    require(access.root == Access::anywhere || analysis->situation.roots[access.root],
            "an access is through a root, or anywhere");
  return language.write(recipe_for(analysis, choice));
}

} // namespace fuzz
