#pragma once

#include "graph/compile/compiler.hpp"
#include "graph/execute/executable.hpp"
#include "graph/execute/native_graphs.hpp"

namespace reprise {

/// A recording with what it needs in order to run. It chooses the plan: the best one while that
/// plan's assumptions hold, and from then on the plain one.
///
/// Its owner serializes calls on it. Work in a queue's backlog may keep it beyond that owner.
class Player : public RefCounted {
public:
  Player(CommandBuffer* owner, Context& context, uint32_t device_index,
         const ur_exp_command_buffer_desc_t& description)
      : recording{owner,
                  &context,
                  device_index,
                  description.isUpdatable != 0,
                  description.isInOrder != 0,
                  description.enableProfiling != 0} {}

  Recording recording;
  PreparedCommands commands{recording};
  NativeGraphs native_graphs{recording, commands};
  /// Null unless the recording is finalized, and its kernels may be joined.
  std::unique_ptr<Compiler> compiler;
  /// How long a buffer must be in use before it forgets the changes between earlier ones.
  Seconds patience{1};

  /// The one that the next submission runs. Call catch_up() first.
  [[nodiscard]] Plan plan() const;
  /// Null until the first build().
  [[nodiscard]] Executable* executable() const { return executable_.get(); }
  /// If it fails, the old executable stays.
  void build(urx_lowering_t lowering);
  /// Gives the executable, having built it anew if it is outdated. Call repair() first.
  Executable& ready() {
    if (executable_->outdated()) [[unlikely]]
      build(lowering_);
    return *executable_;
  }

  /// Call it before any node changes.
  void begin_update() {
    repair();
    executable_->detach_deferred_work();
  }
  /// Follows the changes. If this throws, repair() will give the driver those nodes as they then
  /// are.
  void finish_update(std::span<const Change> changes);
  void repair() {
    if (!unrepaired_.empty()) [[unlikely]] {
      executable_->patch(unrepaired_);
      unrepaired_.clear();
    }
  }

  /// Brings the executable in step with the nodes, and then with the compiler's joins.
  [[gnu::always_inline]] void catch_up() {
    repair();
    follow_compiler();
  }

private:
  void follow_compiler() {
    if (compiler)
      if (const Compiler::News news = compiler->follow_updates();
          news.needs_new_plan || !news.changed.empty()) [[unlikely]]
        take(news);
  }
  void take(const Compiler::News& news);

  urx_lowering_t lowering_ = URX_LOWERING_REPLAY;
  bool is_plain_ = false;
  std::unique_ptr<Executable> executable_;
  std::vector<Change> unrepaired_;
};

} // namespace reprise
