#include "graph/compile/trial.hpp"

#include "runtime/memory/pool.hpp"

#include <list>
#include <numeric>
#include <random>

namespace reprise {
namespace {

using namespace std::chrono_literals;
using ir::refuse;

constexpr Wide max_bytes = Wide{512} << 20;
/// A long launch whose work-items all do the same is tried with so many.
constexpr size_t enough_items = 16384;
/// An order of operations shows in about one result of three, so a lone result takes many rounds.
constexpr uint32_t few_rounds = 4, many_rounds = 40, most_rounds = 400;
constexpr size_t least_samples = 8;
/// Work-items that all read one element, or what a fill has written, give one result between them.
constexpr size_t enough_values = 64;
/// The random words repeat after so many, twice a prime.
constexpr size_t pool_words = 2 * 8209;
constexpr const char* is_unseen = "has floating-point operations that the driver may reorder, and "
                                  "whose results random data does not bring out";
constexpr size_t page = 4096;

/// A float near 1. As the upper half of a double, it makes that an ordinary number too.
uint32_t random_word(uint32_t bits, uint32_t round) {
  constexpr uint32_t spreads[] = {2, 4, 1, 24};
  const uint32_t spread = spreads[round % 4];
  if (round % 4 == 3 && (bits >> 28 & 7) == 0)
    return bits & 0x80000000;
  return (round % 2 ? bits & 0x80000000 : 0) |
         (126 - (spread - 1) / 2 + (bits >> 23) % spread) << 23 | (bits & 0x7FFFFF);
}

/// The upper half of a double near 1, which is a float near 2. The doubles of random_word() are so
/// small that a product of them vanishes in a sum.
uint32_t random_half(uint32_t bits) {
  return (bits & 0x80000000) | (0x3FE00000 + (bits & 0x1FFFFF));
}

/// Sums that differ only in the sign of a zero need many terms that are zero or equal.
uint32_t plain_word(uint32_t bits) {
  constexpr uint32_t one = 0x3F800000, sign = 0x80000000;
  return std::array<uint32_t, 8>{0, 0, 0, 0, sign, sign, one, one | sign}[bits % 8];
}

bool has_doubles(const Member& member) {
  const ir::Body& body = *member.code->body;
  return std::ranges::any_of(body.blocks, [&](const ir::Block& block) {
    return std::ranges::any_of(block.operations, [&](ir::Id id) {
      return body.is_float(id) && body.scalar_of(body[id].type).size == sizeof(double);
    });
  });
}

bool is_finite(uint32_t word) {
  return (word & 0x7F800000) != 0x7F800000;
}
/// Which NaN an operation gives is not defined.
bool is_nan(uint32_t word) {
  return (word & 0x7FFFFFFF) > 0x7F800000;
}

bool has_copy(const Root& root) {
  return !root.is_local && !root.is_variable;
}

/// A fill's pattern follows its pointer and its offset.
constexpr size_t pattern_word = 4;

bool may_vary(const Member& member, size_t word) {
  if (const Launch* launch = member.command->launch())
    return word < member.situation.starts[launch->arguments->size()];
  return std::holds_alternative<Fill>(**member.command) && word >= pattern_word;
}

void submit(Queue& queue, const Command& command) {
  queue.submit_or_defer(
      {}, [&](const Sync& sync) { hand_over(queue, command, sync); },
      [&] { return defer(command); });
}

} // namespace

/// For each object, host memory that has the same layout.
class Trial::Memories {
public:
  explicit Memories(const Design& design)
      : context_(*design.context), queue_(context_.create_queue(design.device(), 0)) {}
  Memories(const Memories&) = delete;
  ~Memories() {
    // Memory that the device may still use is better lost.
    if (try_quietly([this] { queue_->finish(); }))
      for (const auto& [object, part] : parts_)
        try_quietly(
            [this, &memory = part.memory] { context_.free_unused(driver_allocation(memory)); });
  }

  void add(const Object& object, Interval bytes) {
    bytes.low = floor_divide(bytes.low, page) * page;
    Part& part = parts_[object];
    undo_on_failure(
        [&] {
          part = {allocate_from_driver(context_, {UR_USM_TYPE_HOST, nullptr,
                                                  static_cast<size_t>(bytes.count()), page}),
                  bytes.low};
        },
        [&] { parts_.erase(object); });
  }
  [[nodiscard]] std::byte* at(const Object& object, Wide position) const {
    const Part& part = parts_.at(object);
    return static_cast<std::byte*>(part.memory.base) + (position - part.start);
  }
  [[nodiscard]] Memory of(const Root& root) const {
    return root.is_variable ? root.operand.start : Memory::at(at(object_of(root), root.position));
  }
  [[nodiscard]] std::span<uint32_t> of(const Region& region) const {
    return {reinterpret_cast<uint32_t*>(at(region.object, region.bytes.low)),
            static_cast<size_t>(region.bytes.count() / 4)};
  }
  static Object object_of(const Root& root) {
    return {root.space, root.space ? 0 : root.object.low};
  }
  Queue& queue() { return *queue_; }

private:
  struct Part {
    Allocation memory;
    Wide start;
  };

  Context& context_;
  Ref<Queue> queue_;
  std::map<Object, Part> parts_;
};

Trial::Trial(const Design& design, const Layout& layout, bool has_blind_spots)
    : design_(design), layout_(layout), range_(layout.range),
      has_doubles_(std::ranges::any_of(design.members, has_doubles)) {
  if (!design.device().facts().host_usm)
    refuse("the device has no host memory for a trial");
  for (const Member& member : design.members)
    analyses_.push_back(member.trial);
  shorten();
  find_regions();

  double bytes = 0, work = 0;
  for (const Region& region : regions_)
    bytes += static_cast<double>(region.bytes.count());
  if (bytes > max_bytes)
    refuse("a trial would need more than {} MiB", static_cast<size_t>(max_bytes >> 20));
  for (uint32_t index = 0; index < analyses_.size(); ++index)
    if (layout.places[index].turn == 0)
      sites_.insert(sites_.end(), design.members[index].code->sites.size(), index);
  bool has_lone_results = has_sites();
  for (size_t index = 0; index < analyses_.size(); ++index) {
    const Effects& effects = analyses_[index]->effects;
    const Shape& shape = analyses_[index]->situation.shape;
    work += effects.work * static_cast<double>(shape.items());
    has_lone_results |=
        design.members[index].arithmetic != Arithmetic::exact &&
        (effects.diverges ||
         (shape.has_local() ? shape.local[0] : shape.global[0]) % vector_length != 0);
  }
  round_cost_ = Seconds(bytes / 4e9 + work / 4e10) + 5us * (analyses_.size() + 4);
  rounds_ = has_lone_results ? std::clamp<double>(0.5s / round_cost_, 4 * few_rounds, many_rounds)
            : design.arithmetic() == Arithmetic::exact ? 1
                                                       : few_rounds;
  // A result that is only seen through later commands is mostly rounded away. A CPU's driver also
  // has other code for some work-items, of which one may be all that is left to see.
  if (design.language().is_text() ? has_lone_results && has_blind_spots
                                  : has_lone_results || has_blind_spots)
    rounds_ = std::clamp<double>(50ms / round_cost_, rounds_, most_rounds);
  if (design.arithmetic() == Arithmetic::loose)
    plain_round_ = rounds_++;
}

void Trial::shorten() {
  const Extent& whole = layout_.range.global;
  const size_t axis = whole[2] > 1 ? 2 : whole[1] > 1, items = whole[0] * whole[1] * whole[2],
               inner = items / whole[axis];
  size_t unit = axis == 0 ? 64 * vector_length : 1;
  for (const Member& member : design_.members) {
    const Shape& shape = member.shape();
    const Shape& seen = member.situation.seen();
    const size_t group = std::max<size_t>(seen.local[seen.is_flat() ? 0 : axis], 1);
    if (shape.items() != items || member.effects().sees_global_size || member.effects().diverges ||
        (!shape.has_local() && shape.global[0] % vector_length != 0))
      return;
    unit = std::min(std::lcm(unit, group), whole[axis]);
  }
  const size_t length = (enough_items / inner / unit + 1) * unit;
  if (length >= whole[axis] / 2)
    return;
  std::vector<std::shared_ptr<const ir::Analysis>> shorter;
  for (const auto& full : analyses_) {
    Situation situation = full->situation;
    situation.shape.is_flat() ? situation.shape.global[0] = length * inner
                              : situation.shape.global[axis] = length;
    if (situation.flat)
      situation.flat->global[0] = length * inner;
    shorter.push_back(std::make_shared<const ir::Analysis>(ir::analyze(full->body, situation)));
  }
  analyses_ = std::move(shorter);
  range_.global[axis] = length;
}

void Trial::find_regions() {
  std::vector<Region> parts;
  for (uint32_t index = 0; index < analyses_.size(); ++index) {
    const Member& member = design_.members[index];
    for (const Access& access : analyses_[index]->effects.accesses) {
      const Root& root = member.root(access.root);
      const Interval bytes = access.reach + root.position;
      if (!has_copy(root))
        continue;
      Region& part = parts.emplace_back(
          Region{Memories::object_of(root),
                 {floor_divide(bytes.low, 8) * 8, floor_divide(bytes.high, 8) * 8 + 7},
                 analyses_[index]->situation.small[access.root]});
      if (access.writes && !design_.temporary_at(member, root))
        part.writers.insert(index);
      if (access.reads)
        part.readers.insert(index);
      part.is_written = access.writes;
    }
  }
  std::ranges::sort(parts, {},
                    [](const Region& part) { return std::pair(part.object, part.bytes.low); });
  for (Region& part : parts) {
    if (regions_.empty() || regions_.back().object != part.object ||
        regions_.back().bytes.high < part.bytes.low) {
      regions_.push_back(std::move(part));
      continue;
    }
    Region& region = regions_.back();
    region.bytes = region.bytes | part.bytes;
    region.has_indices |= part.has_indices;
    region.is_written |= part.is_written;
    region.writers.merge(part.writers);
    region.readers.merge(part.readers);
  }
}

Verdict Trial::check_indices() const {
  std::set<uint32_t> followers;
  for (const Region& region : regions_)
    for (const uint32_t index : region.readers)
      if (region.has_indices && region.is_written && analyses_[index]->situation.small.any())
        followers.insert(index);
  return {{followers.begin(), followers.end()},
          "can have no trial beside its neighbours, because one of the commands writes the indices "
          "that another follows"};
}

void Trial::fill(Memories& memories, uint32_t round) const {
  std::mt19937 random(round);
  size_t largest = 0;
  for (const Region& region : regions_)
    largest = std::max(largest, memories.of(region).size());
  std::vector<uint32_t> pool(std::min(pool_words, 2 * largest + 128));
  for (uint32_t& word : pool)
    word = round == plain_round_  ? plain_word(random())
           : suits_doubles(round) ? random_half(random())
                                  : random_word(random(), round);
  for (const Region& region : regions_) {
    std::span<uint32_t> rest = memories.of(region);
    // Whatever their width, indices at multiples of their size are then small.
    for (size_t index = 0; region.has_indices && index < rest.size(); ++index)
      rest[index] = index % 2 ? 0 : random() % small_index_limit;
    for (size_t start = random() % pool.size(); !region.has_indices && !rest.empty(); start = 0) {
      const size_t count = std::min(rest.size(), pool.size() - start);
      std::copy_n(&pool[start], count, rest.begin());
      rest = rest.subspan(count);
    }
  }
}

/// A verdict also stands for the arguments that later updates give, and one such as 0 or 1 would
/// hide an order of operations. So the rounds have the present arguments, small integers, large
/// ones, and the present integers. All but the first have random floating-point numbers.
std::vector<uint32_t> Trial::data_for(uint32_t round) const {
  std::vector<uint32_t> data = layout_.data;
  std::mt19937 random(~round);
  for (size_t index = 0; index < analyses_.size() && round % 4 != 0; ++index) {
    const Member& member = design_.members[index];
    const Effects& general = member.code->effects;
    const WordSet steering = member.effects().steering | member.trial->effects.steering;
    layout_.for_each_datum(index, [&](size_t word, uint32_t datum) {
      if (!may_vary(member, word) || steering[word])
        return;
      const bool is_fill = !member.command->launch(), is_upper = general.upper_halves[word];
      if (is_fill || general.reals[word] || round % 4 == 2)
        data[datum] = (is_fill ? suits_doubles(round) : is_upper) ? random_half(random())
                                                                  : random_word(random(), 2);
      else if (round % 4 == 1)
        data[datum] = is_upper ? 0 : 3 + 2 * (random() % 6);
    });
  }
  return data;
}

void Trial::run_member(Queue& queue, Memories& memories, uint32_t index,
                       std::span<const uint32_t> data) const {
  const Member& member = design_.members[index];
  const Shape& shape = analyses_[index]->situation.seen();
  std::vector<uint32_t> words = member.situation.words;
  layout_.for_each_datum(index, [&](size_t word, uint32_t datum) { words[word] = data[datum]; });
  if (!member.command->launch()) {
    Command command = **member.command;
    if (auto* fill = std::get_if<Fill>(&command))
      fill->pattern = std::as_bytes(std::span(words).subspan(pattern_word)).first(member.width);
    for (const Root& root : member.roots)
      move_field(command, root.operand,
                 memories.of(root) + (root.space ? root.operand.start.position : 0));
    (std::holds_alternative<Copy>(command) ? std::get<Copy>(command).size
                                           : std::get<Fill>(command).width) =
        shape.items() * member.width;
    return submit(queue, command);
  }
  OwnedCommand launch(**member.command);
  Arguments& arguments = launch.arguments();
  if (!member.spread)
    launch.range().global = shape.global;
  launch.range().local = shape.local;
  for (uint32_t place = 0; place < arguments.size(); ++place)
    if (const Argument value = arguments[place]; value.kind == Argument::Kind::value)
      arguments.set(place, Argument::of_value(&words[member.situation.starts[place]], value.size));
  for (const Root& root : member.roots)
    if (has_copy(root))
      move_argument(arguments, root.operand, memories.of(root));
  submit(queue, *launch);
}

void Trial::allocate(Memories& memories) const {
  std::map<Object, Interval> extents;
  const auto cover = [&](const Object& object, const Interval& bytes) {
    Interval& extent = extents.try_emplace(object, bytes).first->second;
    extent = extent | bytes;
  };
  for (const Region& region : regions_)
    cover(region.object, region.bytes);
  for (const Member& member : design_.members)
    for (const Root& root : member.roots)
      if (has_copy(root))
        cover(Memories::object_of(root), {root.position, root.position});
  for (const auto& [object, bytes] : extents)
    memories.add(object, bytes);
}

Verdict Trial::check_sites(Kernel& marker, Allowance& allowance) const {
  constexpr uint32_t each = ir::Recipe::marks_of_site;
  constexpr Object own{nullptr, -1};
  Memories memories(design_);
  allocate(memories);
  memories.add(own, {0, Wide{each} * (sites_.size() + 1) - 1});
  std::byte* const marks = memories.at(own, 0);
  Layout layout = layout_;
  Arguments arguments;
  std::vector<size_t> samples(sites_.size());
  for (uint32_t round = 0; round < rounds_ && std::ranges::min(samples) < least_samples; ++round) {
    allowance.keep_pace();
    layout.data = data_for(round);
    arguments.clear();
    layout.write_arguments(arguments, design_, [&](const Root& root) { return memories.of(root); });
    arguments.set(arguments.size(), Argument::of_pointer(&marks));
    fill(memories, round);
    std::fill_n(marks + each, each * sites_.size(), std::byte{0});
    submit(memories.queue(), Launch{&marker, &arguments, range_});
    memories.queue().finish();
    for (size_t index = 0; index < each * sites_.size(); ++index)
      samples[index / each] += marks[each + index] != std::byte{0};
  }
  Verdict verdict{{}, is_unseen};
  for (size_t site = 0; site < sites_.size(); ++site)
    if (samples[site] < least_samples)
      verdict.blamed.push_back(sites_[site]);
  return verdict;
}

Verdict Trial::run(Kernel& joined, Allowance& allowance) {
  Memories memories(design_);
  allocate(memories);
  Layout layout = layout_;
  Arguments arguments;
  std::vector<uint32_t> results;
  const auto needs_more = [this](const Region& region) {
    return region.values.size() < enough_values &&
           std::ranges::any_of(region.writers, [this](uint32_t index) {
             return design_.members[index].arithmetic != Arithmetic::exact;
           });
  };
  const auto goes_on = [&](uint32_t round) {
    return std::ranges::none_of(regions_, &Region::differs) &&
           (round < rounds_ || (round < many_rounds && std::ranges::any_of(regions_, needs_more)));
  };
  for (uint32_t round = 0; goes_on(round); ++round) {
    allowance.keep_pace();
    layout.data = data_for(round);
    layout.write_arguments(arguments, design_, [&](const Root& root) { return memories.of(root); });
    fill(memories, round);
    submit(memories.queue(), Launch{&joined, &arguments, range_});
    memories.queue().finish();
    results.clear();
    for (const Region& region : regions_)
      if (const std::span words = memories.of(region); !region.writers.empty())
        results.insert(results.end(), words.begin(), words.end());

    const auto compare = [&](auto note) {
      const uint32_t* result = results.data();
      for (Region& region : regions_)
        for (const uint32_t word :
             region.writers.empty() ? std::span<uint32_t>() : memories.of(region))
          note(region, word, *result++);
    };
    fill(memories, round);
    compare([](Region& region, uint32_t before, uint32_t result) {
      if (before == result || !is_finite(result))
        return;
      ++region.samples;
      if (region.values.size() < enough_values)
        region.values.insert(result);
    });
    allowance.keep_pace();
    for (uint32_t index = 0; index < analyses_.size(); ++index)
      run_member(memories.queue(), memories, index, layout.data);
    memories.queue().finish();
    compare([](Region& region, uint32_t word, uint32_t result) {
      if (word != result && !(is_nan(word) && is_nan(result)))
        region.differs = true;
    });
  }
  return blame();
}

/// One round's memory, with the words that a probe writes there.
struct Trial::Sample {
  struct Result {
    uint32_t* word;
    uint32_t before, expected;
  };

  explicit Sample(const Design& design) : memories(design) {}

  Memories memories;
  Arguments arguments;
  std::vector<Result> results;
};

std::optional<ir::Orders> Trial::find_orders(Kernel& probe, Allowance& allowance) const {
  constexpr size_t most_samples = 16, least_slices = 8;
  constexpr Object own{nullptr, -1};
  const Member& member = design_.members[0];
  // A probe has its sizes as constants, so its first work-items can run without the rest.
  Range range = range_;
  const size_t axis = range.global[2] > 1 ? 2 : range.global[1] > 1,
               items = range.global[0] * range.global[1] * range.global[2],
               unit = std::max<size_t>(range.local[axis], 1),
               slices = std::max(enough_items / (items / range.global[axis]), least_slices);
  if (!member.code->situation.is_open)
    range.global[axis] = std::min(range.global[axis], (slices + unit - 1) / unit * unit);

  const std::vector<uint32_t> written = words_of(written_orders(*member.code));
  const auto start = [&](Sample& sample, std::span<const uint32_t> orders) {
    std::memcpy(sample.memories.at(own, 0), orders.data(), orders.size_bytes());
    submit(sample.memories.queue(), Launch{&probe, &sample.arguments, range});
  };
  std::list<Sample> samples;
  while (samples.size() < std::clamp<size_t>(enough_items / 2 / items, 1, most_samples)) {
    allowance.keep_pace();
    const uint32_t round = 2 * most_rounds + 4 * samples.size() + 1;
    Sample& sample = samples.emplace_back(design_);
    Memories& memories = sample.memories;
    allocate(memories);
    memories.add(own, {0, Wide{4} * written.size() - 1});
    Layout layout = layout_;
    layout.data = data_for(round);
    layout.write_arguments(sample.arguments, design_,
                           [&](const Root& root) { return memories.of(root); });
    const std::byte* const orders = memories.at(own, 0);
    sample.arguments.set(sample.arguments.size(), Argument::of_pointer(&orders));
    fill(memories, round);
    std::vector<std::vector<uint32_t>> before;
    for (const Region& region : regions_)
      before.emplace_back(memories.of(region).begin(),
                          memories.of(region).begin() +
                              std::ssize(memories.of(region)) * int{region.is_written});
    start(sample, written);
    memories.queue().finish();
    for (size_t index = 0; index < regions_.size(); ++index)
      for (uint32_t* word = memories.of(regions_[index]).data(); const uint32_t old : before[index])
        if (*word++ != old)
          sample.results.push_back({word - 1, old});
    fill(memories, round);
    run_member(memories.queue(), memories, 0, layout.data);
    memories.queue().finish();
    for (Sample::Result& result : sample.results)
      result.expected = *result.word;
    fill(memories, round);
  }

  return search_orders(member, [&](const ir::Orders& orders) {
    allowance.keep_pace();
    const std::vector<uint32_t> words = words_of(orders);
    Misses misses;
    for (Sample& sample : samples) {
      start(sample, words);
      sample.memories.queue().finish();
      for (const auto& [word, before, expected] : sample.results) {
        misses.push_back(*word != expected && !(is_nan(*word) && is_nan(expected)));
        *word = before;
      }
    }
    return misses;
  });
}

Verdict Trial::blame() const {
  const bool differs = std::ranges::any_of(regions_, &Region::differs);
  const bool is_all_exact = design_.arithmetic() == Arithmetic::exact;
  const auto is_suspect = [&](uint32_t index) {
    return design_.members[index].arithmetic != Arithmetic::exact || (differs && is_all_exact);
  };
  std::set<uint32_t> suspects, misled;
  for (const Region& region : regions_) {
    // Memory that has only come to hold infinities, or has not changed, shows nothing.
    if (differs ? !region.differs : region.samples >= least_samples)
      continue;
    std::ranges::copy_if(region.writers, std::inserter(suspects, suspects.end()), is_suspect);
    if (differs && region.writers.size() == 1)
      misled.insert(region.readers.upper_bound(*region.writers.begin()), region.readers.end());
  }
  std::vector<uint32_t> blamed;
  std::ranges::set_difference(suspects, misled, std::back_inserter(blamed));
  for (uint32_t index = 0, none = blamed.empty(); differs && none && index < analyses_.size();
       ++index)
    if (is_suspect(index))
      blamed.push_back(index);
  // A driver may run the loop of a lone work-item as vectors, which is the likeliest cause of all.
  const auto risk = [this](uint32_t index) {
    const Member& member = design_.members[index];
    const bool has_lone_loop =
        member.shape().items() == 1 && std::ranges::any_of(member.code->facts, &ir::Fact::repeats);
    return std::pair(has_lone_loop, has_lone_loop ? Arithmetic::loose : member.arithmetic);
  };
  if (differs)
    std::erase_if(blamed, [&, most = risk(std::ranges::max(blamed, {}, risk))](uint32_t index) {
      return risk(index) != most;
    });
  return {blamed, differs ? nullptr : is_unseen};
}

} // namespace reprise
