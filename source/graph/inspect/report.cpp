#include "graph/inspect/report.hpp"

#include "base/printable.hpp"
#include "base/text.hpp"
#include "runtime/lowering.hpp"

namespace reprise {
namespace {

std::string span_of(const Design& design) {
  const Vertex first = design.members.front().vertex, last = design.members.back().vertex;
  return first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
}

std::string why_off(const Player& player) {
  const Recording& recording = player.recording;
  const DeviceFacts& device = recording.device().facts();
  if (!device.language)
    return fmt::format("\"{}\" takes no code that the compiler can write", device.name);
  if (compiling(recording.device()) == Compiling::never)
    return fmt::format("the compiler is off for \"{}\"; REPRISE_COMPILE=on turns it on",
                       device.name);
  if (recording.dag.size() > Survey::max_commands)
    return fmt::format("the buffer has more than {} commands", Survey::max_commands);
  return "the buffer has a native command, or the application has asked for its native handle";
}

std::string details_of(const Join& join) {
  std::string text = fmt::format(
      "{}{}",
      join.design.has_prologue ? ", with the first command run by each group of the rest" : "",
      join.design.has_epilogue ? ", with the last step run by the last group to end" : "");
  const uint32_t groups = join.layout.recipe.chain_groups;
  if (const size_t phases = join.design.phase_ends.size(); phases > 1 && text.empty())
    text = fmt::format(", as {} steps of {}", phases,
                       groups == 1 ? "one work-group" : fmt::format("a cluster of {}", groups));
  if (std::ranges::any_of(join.design.members, &Member::spread))
    text += ", with a work-item for each turn of a loop";
  if (std::ranges::any_of(join.design.members, &Member::row_length))
    text += ", as rows";
  bool spares = false;
  join.layout.recipe.for_each_stage(
      [&](const ir::Stage& stage) { spares |= stage.dropped.any() || !stage.kept.empty(); });
  return text + (spares ? ", without stores to the buffer's own allocations" : "");
}

} // namespace

std::string label_of(const Node& node) {
  constexpr size_t longest = 100;
  std::string name = printable(source_name(node.name()));
  if (name.size() <= longest)
    return name;
  size_t end = longest;
  while ((static_cast<unsigned char>(name[end]) & 0xC0) == 0x80)
    --end;
  return name.substr(0, end) + "...";
}

std::string why_not_specialized(const Member& member) {
  return "it " + (member.obstacle.empty()
                      ? "has no integer argument that would be faster as a constant"
                      : member.obstacle);
}

std::string list_joins(const Compiler& compiler) {
  std::string text;
  for (const Join& join : compiler.joins())
    text +=
        fmt::format("{}{} {}", text.empty() ? "" : ", ", span_of(join.design), join.design.kind());
  return text;
}

std::string write_report(Player& player) {
  if (!player.compiler)
    return fmt::format("Nothing is joined: {}.\n", why_off(player));
  const Compiler& compiler = *player.compiler;
  Survey survey = compiler.survey();
  survey.is_reported = true;
  const Designs designs = design_joins(survey);
  std::span<const Join> joins = compiler.joins();
  std::span<const Design> possible = designs.all;
  std::string text;
  size_t runs = 0;
  for (size_t index = 0; index < survey.members.size(); ++runs) {
    const Vertex vertex = survey.members[index].vertex;
    while (!possible.empty() && possible.front().members.back().vertex < vertex)
      possible = possible.subspan(1);
    const Design* design = !possible.empty() && possible.front().members.front().vertex <= vertex
                               ? &possible.front()
                               : nullptr;
    const Vertex first = design ? design->members.front().vertex : vertex;
    const Join* join = !joins.empty() && joins.front().design.members.front().vertex == vertex
                           ? &joins.front()
                           : nullptr;
    if (index != 0)
      text += fmt::format("  not joined: {}\n",
                          first == vertex ? designs.gaps[index] : compiler.excuse(first));
    const std::string label = label_of(player.recording.nodes[vertex]);
    if (join) {
      const size_t count = join->design.members.size();
      text += fmt::format("{}: {}{}: {}{}\n", span_of(join->design), join->design.kind(),
                          details_of(*join), label,
                          count > 1 ? fmt::format(", and {} more", count - 1) : "");
      index += count;
      joins = joins.subspan(1);
      continue;
    }
    text += fmt::format("{}: {}\n", vertex, label);
    if (design && design->members.size() == 1)
      text += fmt::format("  not specialized: {}\n", compiler.excuse(first));
    else if (survey.members.size() == 1)
      text += fmt::format("  not specialized: {}\n", why_not_specialized(survey.members[0]));
    ++index;
  }
  const size_t count = survey.members.size();
  return fmt::format("{} {} as {}.\n{}", count, count == 1 ? "command runs" : "commands run", runs,
                     text);
}

} // namespace reprise
