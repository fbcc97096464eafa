/// @file updates.hpp
/// Recorded commands, and changes to them.
#pragma once

#include "launch.hpp"

#include <tuple>

namespace reprise {
inline namespace v1 {
namespace detail {

using LaunchUpdate = ur_exp_command_buffer_update_kernel_launch_desc_t;
using ValueUpdate = ur_exp_command_buffer_update_value_arg_desc_t;
using PointerUpdate = ur_exp_command_buffer_update_pointer_arg_desc_t;
using BufferUpdate = ur_exp_command_buffer_update_memobj_arg_desc_t;

inline LaunchUpdate update_of(ur_exp_command_buffer_command_handle_t command) {
  LaunchUpdate update{};
  update.stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_KERNEL_LAUNCH_DESC;
  update.hCommand = command;
  return update;
}

/// These refer to `argument`.
inline PointerUpdate pointer_update(uint32_t index, const Argument& argument) {
  return {UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_POINTER_ARG_DESC, nullptr, index, nullptr,
          &argument.data.pointer};
}
inline BufferUpdate buffer_update(uint32_t index, const Argument& argument) {
  return {UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_MEMOBJ_ARG_DESC, nullptr, index, nullptr,
          argument.data.hMem};
}
inline ValueUpdate value_update(uint32_t index, const Argument& argument) {
  if (argument.kind == URX_KERNEL_ARG_KIND_SAMPLER)
    throw Error(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "an update cannot change a sampler");
  return {UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_VALUE_ARG_DESC,
          nullptr,
          index,
          argument.size,
          nullptr,
          argument.data.pValue};
}

inline void point_at(Range& range, LaunchUpdate& update) {
  update.newWorkDim = range.dimensions;
  update.pNewGlobalWorkOffset = range.offset.data();
  update.pNewGlobalWorkSize = range.global.data();
  update.pNewLocalWorkSize = range.local[0] ? range.local.data() : nullptr;
}

} // namespace detail

/// A command of a buffer, for as long as the buffer lasts. It can be changed once that is
/// finalized. A change never waits, and does not reach the submissions that have been made.
class Command {
public:
  Command(ur_exp_command_buffer_handle_t buffer, ur_exp_command_buffer_command_handle_t command)
      : buffer_(buffer), command_(command) {}

  operator ur_exp_command_buffer_command_handle_t() const noexcept { return command_; }
  [[nodiscard]] ur_exp_command_buffer_handle_t buffer() const noexcept { return buffer_; }

  /// One that is off keeps its place, and still takes updates.
  void enable(bool is_on) const {
    const urx_enable_update_t update{command_, is_on};
    check(urxCommandBufferUpdateEnabled(buffer_, 1, &update));
  }
  /// For exports and reports.
  void set_name(const std::string& name) const { check(urxCommandSetName(command_, name.c_str())); }
  /// Its place among its buffer's commands.
  [[nodiscard]] uint32_t index() const {
    return ask<uint32_t>(urxCommandGetInfo, command_, URX_COMMAND_INFO_INDEX);
  }
  /// For a child or a conditional: its own copy of a command of the buffer that it was made from.
  template <std::derived_from<Command> Kind>
  [[nodiscard]] Kind copy_of(const Kind& original) const {
    ur_exp_command_buffer_command_handle_t copy = nullptr;
    check(urxCommandGetCopy(command_, original.index(), &copy));
    return {buffer_, copy};
  }

protected:
  ur_exp_command_buffer_handle_t buffer_;
  ur_exp_command_buffer_command_handle_t command_;
};

/// A recorded launch, which remembers the types of its arguments.
template <class... Types>
class Launch : public Command {
public:
  template <size_t Index>
  using Type = std::tuple_element_t<Index, std::tuple<Types...>>;

  using Command::Command;

  /// Converts the value to the type that was recorded, so `set<1>(2)` is right for a float.
  template <size_t Index, class Value>
  requires std::convertible_to<detail::StoredType<Value>, Type<Index>>
  void set(const Value& value) const {
    const auto converted = static_cast<Type<Index>>(detail::stored(value));
    set(Index, argument(converted));
  }
  [[gnu::always_inline]] void set(uint32_t index, const Argument& argument) const {
    detail::LaunchUpdate update = detail::update_of(command_);
    const auto apply = [&](const auto& entry, auto& list, uint32_t& length) {
      list = &entry;
      length = 1;
      check(urCommandBufferUpdateKernelLaunchExp(buffer_, 1, &update));
    };
    if (argument.kind == URX_KERNEL_ARG_KIND_POINTER)
      apply(detail::pointer_update(index, argument), update.pNewPointerArgList,
            update.numNewPointerArgs);
    else if (argument.kind == URX_KERNEL_ARG_KIND_BUFFER)
      apply(detail::buffer_update(index, argument), update.pNewMemObjArgList,
            update.numNewMemObjArgs);
    else
      apply(detail::value_update(index, argument), update.pNewValueArgList, update.numNewValueArgs);
  }
  void set_range(Range range) const {
    detail::LaunchUpdate update = detail::update_of(command_);
    detail::point_at(range, update);
    check(urCommandBufferUpdateKernelLaunchExp(buffer_, 1, &update));
  }
};

class Copy : public Command {
public:
  using Command::Command;

  template <detail::Lasting To, detail::Lasting From>
  void set(To&& to, From&& from) const {
    urx_copy_update_t update{};
    update.hCommand = command_;
    update.destination.pMemory = std::data(to);
    update.source.pMemory = const_cast<std::ranges::range_value_t<From>*>(std::data(from));
    update.size = detail::bytes_to_copy(to, from);
    // To the C call, no bytes mean the same size as before.
    if (update.size == 0)
      throw Error(UR_RESULT_ERROR_INVALID_SIZE, "a copy cannot become empty; turn it off instead");
    check(urxCommandBufferUpdateCopies(buffer_, 1, &update));
  }
};

class Fill : public Command {
public:
  using Command::Command;

  template <detail::Lasting To>
  void set(To&& to, const detail::Element<To>& value) const {
    if (std::size(to) == 0)
      throw Error(UR_RESULT_ERROR_INVALID_SIZE, "a fill cannot become empty; turn it off instead");
    urx_fill_update_t update{command_, {}, std::size(to) * sizeof value, &value, sizeof value};
    update.destination.pMemory = std::data(to);
    check(urxCommandBufferUpdateFills(buffer_, 1, &update));
  }
};

/// Changes to launches of one buffer, which are made together. It copies the
/// values, and keeps its memory from one batch to the next.
class Updates {
public:
  template <size_t Index, class... Types, class Value>
  requires std::convertible_to < detail::StoredType<Value>,
  typename Launch<Types...>::template Type < Index >>
      void set(const Launch<Types...>& launch, const Value& value) {
    const auto converted =
        static_cast<typename Launch<Types...>::template Type<Index>>(detail::stored(value));
    set(launch, Index, argument(converted));
  }
  void set(const Command& launch, uint32_t index, const Argument& argument) {
    entry_for(launch);
    changes_.push_back({launches_.size() - 1, index, argument, bytes_.size()});
    if (const auto* value = static_cast<const char*>(argument.data.pValue);
        argument.kind == URX_KERNEL_ARG_KIND_VALUE)
      bytes_.append(value, argument.size);
  }
  void set_range(const Command& launch, const Range& range) {
    entry_for(launch);
    ranges_.emplace_back(launches_.size() - 1, range);
  }
  /// The kernel must be the recorded one, or one of its alternatives.
  void set_kernel(const Command& launch, ur_kernel_handle_t kernel) {
    entry_for(launch).hNewKernel = kernel;
  }

  /// Makes all the changes or none. Either way the batch is empty afterwards.
  void apply(ur_exp_command_buffer_handle_t buffer) {
    const auto clear = [](auto&... lists) { (lists.clear(), ...); };
    const auto finish = [&](Updates*) {
      clear(launches_, changes_, ranges_, bytes_, values_, pointers_, buffers_);
    };
    const std::unique_ptr<Updates, decltype(finish)> finisher(this, finish);
    const auto add = [this](auto& all, const auto& entry, auto& list, uint32_t& length) {
      // The launches point into it, so it must not move.
      all.reserve(changes_.size());
      all.push_back(entry);
      list = length++ == 0 ? &all.back() : list;
    };
    for (auto& [launch, index, argument, start] : changes_) {
      detail::LaunchUpdate& update = launches_[launch];
      if (argument.kind == URX_KERNEL_ARG_KIND_VALUE)
        argument.data.pValue = &bytes_[start];
      if (argument.kind == URX_KERNEL_ARG_KIND_POINTER)
        add(pointers_, detail::pointer_update(index, argument), update.pNewPointerArgList,
            update.numNewPointerArgs);
      else if (argument.kind == URX_KERNEL_ARG_KIND_BUFFER)
        add(buffers_, detail::buffer_update(index, argument), update.pNewMemObjArgList,
            update.numNewMemObjArgs);
      else
        add(values_, detail::value_update(index, argument), update.pNewValueArgList,
            update.numNewValueArgs);
    }
    for (auto& [launch, range] : ranges_)
      detail::point_at(range, launches_[launch]);
    if (!launches_.empty())
      check(urCommandBufferUpdateKernelLaunchExp(buffer, static_cast<uint32_t>(launches_.size()),
                                                 launches_.data()));
  }

private:
  struct Change {
    size_t launch;
    uint32_t index;
    Argument argument;
    /// Where a value lies in `bytes_`.
    size_t start;
  };

  detail::LaunchUpdate& entry_for(const Command& launch) {
    if (launches_.empty() || launches_.back().hCommand != launch)
      launches_.push_back(detail::update_of(launch));
    return launches_.back();
  }

  std::vector<detail::LaunchUpdate> launches_;
  std::vector<Change> changes_;
  std::vector<std::pair<size_t, Range>> ranges_;
  std::string bytes_;
  std::vector<detail::ValueUpdate> values_;
  std::vector<detail::PointerUpdate> pointers_;
  std::vector<detail::BufferUpdate> buffers_;
};

} // namespace v1
} // namespace reprise
