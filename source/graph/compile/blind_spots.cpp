#include "graph/compile/blind_spots.hpp"

namespace reprise {
namespace {

struct Touch {
  const Buffer* space;
  Interval bytes;
  const Member* member;
  bool writes, is_temporary;
  /// Its place in the order of the members and their accesses.
  size_t number;
  /// The first byte that is really touched, which may lie inside `bytes`.
  Wide start;
};

std::vector<Touch> touches_of(const Design& design) {
  // ptxas decides for each instruction, however often a loop runs it. So there a root is one
  // touch, of all of its temporary.
  const bool by_roots = design.language().form == ProgramImage::Form::ptx;
  std::vector<Touch> touches;
  for (const Member& member : design.members) {
    std::map<const Root*, size_t> numbers;
    member.for_each_access([&](const Access& access, const Root* root) {
      if (!root)
        return;
      const Temporary* temporary = design.temporary_at(member, *root);
      const Interval reach = (access.reach + root->position) & root->object,
                     bytes = by_roots && temporary ? temporary->bytes : reach;
      if (!by_roots || numbers.try_emplace(root, touches.size()).second)
        return touches.push_back({root->space, bytes, &member, access.writes, temporary != nullptr,
                                  touches.size(), reach.low});
      Touch& own = touches[numbers[root]];
      own.bytes = own.bytes | bytes;
      own.writes |= access.writes;
      own.start = std::min(own.start, reach.low);
    });
  }
  return touches;
}

} // namespace

std::vector<Wide> blind_spots(const Design& design) {
  if (design.arithmetic() == Arithmetic::exact)
    return {};
  std::vector<Touch> touches = touches_of(design);
  std::ranges::stable_sort(touches, {},
                           [](const Touch& each) { return std::pair(each.space, each.bytes.low); });
  // A *stretch* is touches that overlap. It hides results if it has two writers or a temporary.
  // Each touch in such a stretch gets two numbers: which stretch that is, and where in it the touch
  // starts.
  std::vector<Wide> places(2 * touches.size(), -1);
  bool hides_any = false;
  for (auto first = touches.begin(), end = first; first != touches.end(); first = end) {
    std::set<const Member*> writers;
    for (Wide high = first->bytes.low;
         end != touches.end() && end->space == first->space && end->bytes.low <= high; ++end) {
      high = std::max(high, end->bytes.high);
      if (end->writes)
        writers.insert(end->member);
    }
    const std::span stretch(first, end);
    if (writers.size() < 2 && std::ranges::none_of(stretch, &Touch::is_temporary))
      continue;
    for (const Touch& each : stretch) {
      hides_any |= each.writes && each.member->arithmetic != Arithmetic::exact;
      places[2 * each.number] = 2 * first->number + each.is_temporary;
      places[2 * each.number + 1] = each.start - first->bytes.low;
    }
  }
  return hides_any ? places : std::vector<Wide>();
}

} // namespace reprise
