// A command's arguments as the words and roots that an analysis takes.
#include "base/cleanup.hpp"
#include "graph/passes/member.hpp"
#include "graph/record/freed_memory.hpp"
#include "runtime/memory/mappings.hpp"
#include "runtime/program/launch_rules.hpp"
#include "runtime/program/local_memory.hpp"

namespace reprise {
namespace {

using ir::refuse;

size_t words_in(const Argument& argument) {
  return argument.kind == Argument::Kind::value ? (argument.size + 3) / 4 : 2;
}

/// Gives the index of its first word.
size_t add_argument(Situation& situation, const void* data, size_t size) {
  const size_t first = situation.words.size();
  if (first + (size + 3) / 4 > max_words)
    refuse("has more than the {} bytes of arguments that the compiler follows", 4 * max_words);
  situation.words.resize(first + (size + 3) / 4);
  if (data)
    std::memcpy(&situation.words[first], data, size);
  situation.starts.push_back(situation.words.size());
  return first;
}

} // namespace

std::shared_ptr<const OwnedCommand> flat_copy_of(Command command) {
  if (auto* fill = std::get_if<Fill>(&command); fill && fill->pitch == fill->width)
    fill->width *= std::exchange(fill->rows, 1);
  if (const auto* copy = std::get_if<RectCopy>(&command)) {
    const auto [bytes, rows, slices] = copy->region;
    const auto is_dense = [&, row = bytes, slice = bytes * rows](const Pitched& side) {
      return (slice == row || side.row_pitch == row) &&
             (copy->region[2] == 1 || side.slice_pitch == slice);
    };
    if (is_dense(copy->to) && is_dense(copy->from))
      command = Copy{copy->to.start, copy->from.start, bytes * rows * slices};
  }
  return std::make_shared<const OwnedCommand>(command);
}

WordSet changed_words(const Arguments& now, const Arguments& before) {
  WordSet changed;
  bool has_moved_locals = false;
  for (size_t index = 0, first = 0; index < std::min(now.size(), before.size());
       first += words_in(now[index++])) {
    const Argument own = now[index], old = before[index];
    // In text, a local argument is an offset that depends on the sizes so far.
    if (own.kind == Argument::Kind::local && first < max_words)
      changed[first] = has_moved_locals |= own.size != old.size;
    if (own.kind != Argument::Kind::value || old.kind != own.kind || old.size != own.size)
      continue;
    for (size_t byte = 0; byte < own.size && first + byte / 4 < max_words; byte += 4)
      changed[first + byte / 4] = std::memcmp(static_cast<const char*>(own.data) + byte,
                                              static_cast<const char*>(old.data) + byte,
                                              std::min<size_t>(4, own.size - byte)) != 0;
  }
  return changed;
}

/// Memory that may have a second address has no root, since nothing is known of what it overlaps.
std::optional<Root> Examiner::root_of(size_t word, const Operand& operand) const {
  Root root{static_cast<uint16_t>(word), operand};
  if (const Buffer* buffer = operand.start.buffer) {
    root.space = &buffer->root();
    if (root.space->is_imported)
      refuse("uses a buffer that was made from a native handle, so its memory may have a second "
             "name");
    root.position = buffer->origin();
    root.object = {root.position, root.position + buffer->size() - 1};
    return root;
  }
  root.position = operand.start.position;
  if (const auto mapped = context_.mappings().find(operand.start.pointer())) {
    root.object = {mapped->begin, mapped->end - 1};
    root.is_mapped = true;
    return mapped->is_aliased ? std::nullopt : std::optional(root);
  }
  std::optional<Allocation> allocation =
      context_.allocations().find_enclosing(operand.start.pointer());
  if (!allocation && recalls_freed_)
    allocation = recall_freed(operand.start.pointer());
  if (!allocation || allocation->returned_by)
    return std::nullopt;
  const Wide base = Memory::at(allocation->base).position;
  root.object = {base, base + allocation->size - 1};
  return root;
}

void Examiner::read_launch(Member& member, const Launch& launch) const {
  Situation& situation = member.situation;
  const Extent& required = launch.kernel->limits(device_index_).required_group;
  const Range& range = launch.range;
  situation.shape = {range.dimensions, range.global, range.has_local() ? range.local : required,
                     range.offset};
  if (launch.options && launch.options->asks_anything())
    refuse("is launched with properties");
  for (uint32_t index = 0; index < launch.arguments->size(); ++index) {
    const Argument argument = (*launch.arguments)[index];
    const size_t first = add_argument(situation, argument.data,
                                      argument.kind == Argument::Kind::value ? argument.size : 8);
    if (argument.kind == Argument::Kind::local && !device().facts().language->is_text())
      member.roots.push_back(
          {static_cast<uint16_t>(first), {.extent = argument.size, .index = index}, true});
  }
  for_each_operand(launch, [&](const Operand& operand) {
    if (operand.is_aligned())
      if (const auto root = root_of(situation.starts[operand.index] + operand.byte / 4, operand))
        member.roots.push_back(*root);
  });
  std::ranges::sort(member.roots, {}, &Root::word);
}

/// Turns a launch into what the adapter hands to the driver.
void Examiner::add_implied_arguments(Member& member, const Launch& launch,
                                     const ir::Text& text) const {
  Situation& situation = member.situation;
  Shape& shape = situation.shape;
  if (!shape.has_local())
    shape.local = choose_group(shape.global, usual_group_size, launch.kernel->limits(device_index_),
                               device().facts());
  LocalLayout layout(0);
  for (uint32_t index = 0; index < launch.arguments->size(); ++index)
    if (const Argument argument = (*launch.arguments)[index];
        argument.kind == Argument::Kind::local)
      situation.words[situation.starts[index]] = layout.place(argument.size);

  std::array<uint32_t, 3> offset{};
  std::ranges::copy(std::exchange(shape.offset, {}), offset.begin());
  if (text.takes_offset)
    add_argument(situation, offset.data(), sizeof offset);
  const auto next_word = [&] { return static_cast<uint16_t>(add_argument(situation, nullptr, 8)); };
  if (text.local_memory)
    member.roots.push_back({next_word(), {.extent = *text.local_memory + layout.total()}, true});
  for (const std::string& name : text.variables) {
    Program::Variable variable{};
    if (!try_quietly(
            [&] { variable = launch.kernel->program().find_variable(device(), name.c_str()); }))
      refuse("uses the variable {:.60} of its program, whose address the driver does not give",
             name);
    const Memory start = Memory::at(variable.address);
    member.roots.push_back({.word = next_word(),
                            .operand = {start},
                            .position = start.position,
                            .object = {start.position, Wide{start.position} + variable.size - 1},
                            .is_variable = true});
  }
}

void Examiner::read_transfer(Member& member) const {
  Situation& situation = member.situation;
  const uint32_t width = member.width;
  if (std::holds_alternative<RectCopy>(**member.command))
    refuse("copies rows that have gaps between them");
  for_each_operand(**member.command, [&](const Operand& operand) {
    const std::optional<Root> root = root_of(add_argument(situation, nullptr, 8), operand);
    if (!root)
      refuse("touches memory that is not in one of the context's own allocations");
    const Buffer* buffer = operand.start.buffer;
    if (buffer &&
        buffer->flags() & (operand.may_write() ? UR_MEM_FLAG_READ_ONLY : UR_MEM_FLAG_WRITE_ONLY))
      refuse("uses a buffer in a way that its flags forbid to a kernel");
    const uint64_t offset = buffer ? operand.start.position / width : 0;
    if (operand.start.position % width != 0 || operand.extent % width != 0)
      refuse("is not aligned to {} bytes", width);
    add_argument(situation, &offset, sizeof offset);
    member.roots.push_back(*root);
    situation.shape.global[0] = operand.extent / width;
  });
  if (const auto* fill = std::get_if<Fill>(&**member.command)) {
    if (fill->rows != 1 || width % fill->pattern.size() != 0)
      refuse("has several rows, or a pattern whose size is no power of two up to 16");
    std::array<std::byte, 16> value{};
    for (size_t byte = 0; byte < width; ++byte)
      value[byte] = fill->pattern[byte % fill->pattern.size()];
    add_argument(situation, value.data(), width);
  }
}

void Examiner::read_arguments(Member& member, const ir::Body& body) const {
  member.situation = {};
  member.roots.clear();
  if (is_empty(**member.command))
    refuse("has nothing to do");
  const Launch* launch = member.command->launch();
  launch ? read_launch(member, *launch) : read_transfer(member);
  if (launch && body.text)
    add_implied_arguments(member, *launch, *body.text);
  Situation& situation = member.situation;
  for (const Root& root : member.roots) {
    situation.roots.set(root.word);
    situation.words[root.word] = situation.words[root.word + 1] = 0;
  }
  const auto& [dimensions, global, local, offset] = situation.shape;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (global[axis] >= index_limit || offset[axis] >= index_limit - global[axis])
      refuse("has indices from 2^31 on");
    if (local[0] && global[axis] % local[axis] != 0)
      refuse("has a last work-group that is not full");
  }
  if (member.spread)
    situation.shape.global[0] = member.spread;
  if (const size_t row = member.row_length)
    situation.flat = std::exchange(situation.shape, {2, {row, global[0] / row, 1}});
}

} // namespace reprise
