// The more pairings two orders share, the more often they round alike. So the search moves one
// branch at a time, and keeps each move that leaves fewer misses.
#include "graph/compile/orders.hpp"

#include <set>

namespace reprise {
namespace {

constexpr size_t max_runs = 4000;

/// One tree in one order. A move pairs a node with another, swaps two, or changes what contracts.
class Arrangement {
public:
  explicit Arrangement(const ir::Tree& tree) : tree_(&tree), parents_(2 * leaves() - 1, none) {
    for (size_t node = leaves(); const ir::Pairing& pairing : tree.order)
      parents_[pairing.left] = parents_[pairing.right] = node++;
    for (size_t leaf = 0; leaf < leaves(); ++leaf)
      contracts_[leaf] = tree.leaves[leaf].may_contract;
  }

  [[nodiscard]] size_t moves() const { return 2 * parents_.size() * parents_.size(); }
  /// Gives false if there is no such move.
  bool make(size_t move) {
    const size_t count = parents_.size(), node = move / count % count, other = move % count;
    if (node == other || (node < leaves() && other < leaves() && parents_[node] == parents_[other]))
      return move < count * count && contract_otherwise(node, other);
    if (holds(node, other) || parents_[node] == parents_[other])
      return false;
    if (move < count * count)
      return pair_with(node, other);
    if (node > other || holds(other, node))
      return false;
    std::swap(parents_[node], parents_[other]);
    return true;
  }
  void append_to(ir::Order& order) const {
    append(order, order.size(), std::ranges::find(parents_, none) - parents_.begin());
  }

private:
  static constexpr uint8_t none = UINT8_MAX;

  [[nodiscard]] size_t leaves() const { return tree_->leaves.size(); }
  [[nodiscard]] bool holds(size_t node, size_t part) const {
    while (part != none && part != node)
      part = parents_[part];
    return part == node;
  }
  [[nodiscard]] size_t first_leaf(size_t node) const {
    size_t leaf = 0;
    while (!holds(node, leaf))
      ++leaf;
    return leaf;
  }

  /// Of two leaves that are paired only one can contract, so the other's wish must not linger.
  bool contract_otherwise(size_t leaf, size_t partner) {
    if (leaf >= leaves() || !tree_->leaves[leaf].may_contract)
      return false;
    const bool contracts = !contracts_[leaf];
    contracts_[partner] = false;
    contracts_[leaf] = contracts;
    return true;
  }
  bool pair_with(size_t node, size_t other) {
    const uint8_t joint = parents_[node];
    if (other == joint)
      return false;
    const auto [left, right] = children_of(joint);
    parents_[left == node ? right : left] = parents_[joint];
    parents_[joint] = std::exchange(parents_[other], joint);
    return true;
  }
  /// Sorted, so that equal arrangements give equal orders.
  [[nodiscard]] std::pair<size_t, size_t> children_of(size_t node) const {
    const auto one = std::ranges::find(parents_, node);
    const size_t left = one - parents_.begin(),
                 right = std::find(one + 1, parents_.end(), node) - parents_.begin();
    return first_leaf(left) < first_leaf(right) ? std::pair(left, right) : std::pair(right, left);
  }
  /// Gives the node's number among the tree's values.
  uint8_t append(ir::Order& order, size_t start, size_t node) const {
    if (node < leaves())
      return node;
    auto [left, right] = children_of(node);
    if (!contracts_[left] && contracts_[right])
      std::swap(left, right);
    const ir::Pairing pairing{append(order, start, left), append(order, start, right),
                              contracts_[left]};
    order.push_back(pairing);
    return leaves() + order.size() - start - 1;
  }

  const ir::Tree* tree_;
  /// The leaves come first.
  std::vector<uint8_t> parents_;
  std::bitset<2 * ir::Tree::max_leaves> contracts_;
};

/// One for each of a kernel's trees.
using Guess = std::vector<Arrangement>;

Guess as_written(const ir::Analysis& code) {
  return {code.trees.begin(), code.trees.end()};
}

ir::Order order_of(const Guess& guess) {
  ir::Order order;
  for (const Arrangement& arrangement : guess)
    arrangement.append_to(order);
  return order;
}

/// The ways in which a driver may leave some of the member's work-items over.
std::vector<ir::Vectors> splits_of(const Member& member) {
  constexpr uint32_t largest_group = 8192;
  const Shape& shape = member.situation.seen();
  const auto size = static_cast<uint32_t>(shape.global[0]);
  // A trial would not see these with the ranges that they really run with.
  if (member.code->situation.is_open || member.spread ||
      (!shape.has_local() && size % vector_length == 0 && !member.effects().diverges))
    return {};
  uint32_t low = size, high = 0;
  for (const Access& access : member.effects().accesses)
    if (access.writes && !member.row_length) {
      low = std::min<Wide>(low, access.ids[0].low);
      high = std::max<Wide>(high, access.ids[0].high + 1);
    }
  std::vector<std::pair<uint32_t, uint32_t>> bounds;
  for (const std::pair<uint32_t, uint32_t>& each :
       {std::pair(low, high), {0, high}, {low, size}, {0, size}})
    if (each.first < each.second && std::ranges::count(bounds, each) == 0)
      bounds.push_back(each);
  std::vector<ir::Vectors> splits;
  for (const auto& [first, end] : bounds)
    for (uint32_t lanes = vector_length; lanes >= 4; lanes /= 2)
      for (uint32_t group = std::min(size, largest_group); group >= lanes; --group)
        if ((shape.has_local() ? group == shape.local[0] : size % group == 0) &&
            (group | first | end) % lanes != 0)
          splits.push_back({group, lanes, first, end});
  return splits;
}

class Search {
public:
  Search(const Member& member, const Probe& run)
      : run_(run), splits_(splits_of(member)), usual_(as_written(*member.code)), leftover_(usual_) {
  }

  std::optional<ir::Orders> find() && {
    if (climb(usual_, [this](const ir::Order& order) { return misses({order}).count(); }) == 0)
      return ir::Orders{order_of(usual_)};
    if (splits_.empty())
      return std::nullopt;
    // The results that one order misses are those of work-items with the other.
    for (Guess *fixed = &usual_, *other = &leftover_; [[maybe_unused]] const int turn : {0, 1, 2}) {
      const Misses left = misses({order_of(*fixed)});
      if (climb(*other, [&](const ir::Order& order) { return (misses({order}) & left).count(); }) ==
          0)
        break;
      std::swap(fixed, other);
    }
    ir::Orders best = best_split();
    for (const bool is_usual : {false, true}) {
      ir::Order& own = is_usual ? best.usual : best.leftover;
      Guess& guess = is_usual ? usual_ : leftover_;
      const size_t left = climb(guess, [&](const ir::Order& order) {
        own = order;
        return misses(best).count();
      });
      own = order_of(guess);
      if (left == 0)
        return best;
    }
    return std::nullopt;
  }

private:
  Misses misses(const ir::Orders& orders) {
    ++runs_;
    return run_(orders);
  }

  /// Makes moves until none lowers the cost, and gives that.
  size_t climb(Guess& guess, const std::function<size_t(const ir::Order&)>& cost_of) {
    std::set<std::vector<uint32_t>> seen{words_of(ir::Orders{order_of(guess)})};
    size_t least = cost_of(order_of(guess));
    for (size_t before = SIZE_MAX; least < before;) {
      before = least;
      for (Arrangement& tree : guess)
        for (size_t move = 0; move < tree.moves() && least != 0 && runs_ < max_runs; ++move) {
          const Arrangement old = tree;
          if (!tree.make(move))
            continue;
          const ir::Orders orders{order_of(guess)};
          if (const size_t cost =
                  seen.insert(words_of(orders)).second ? cost_of(orders.usual) : least;
              cost < least)
            least = cost;
          else
            tree = old;
        }
    }
    return least;
  }

  /// It also finds out which of the two guesses is the usual one.
  ir::Orders best_split() {
    ir::Orders best;
    size_t least = SIZE_MAX;
    for (const ir::Vectors& vectors : splits_)
      for (int turn = 0; turn < 2 && least != 0; ++turn) {
        std::swap(usual_, leftover_);
        const ir::Orders orders{order_of(usual_), order_of(leftover_), vectors};
        if (const size_t count = misses(orders).count(); count < least) {
          best = orders;
          least = count;
        }
      }
    if (best.usual != order_of(usual_))
      std::swap(usual_, leftover_);
    return best;
  }

  const Probe& run_;
  std::vector<ir::Vectors> splits_;
  Guess usual_, leftover_;
  size_t runs_ = 0;
};

} // namespace

ir::Orders written_orders(const ir::Analysis& code) {
  return {order_of(as_written(code))};
}

std::optional<ir::Orders> search_orders(const Member& member, const Probe& run) {
  return Search(member, run).find();
}

} // namespace reprise
