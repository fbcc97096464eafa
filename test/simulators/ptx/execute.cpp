#include "ptx/launch.hpp"

#include "engine/fault.hpp"
#include "ptx/bytes.hpp"

#include <fmt/core.h>

#include <cfenv>
#include <cstring>

namespace sim::ptx {
namespace {

/// A thread that loops gives way after this many iterations, since it may be waiting for another.
constexpr int iterations_per_turn = 256;
constexpr size_t max_call_depth = 1024;
constexpr uint32_t frame_alignment = 128;

[[noreturn]] void fail(Fault::Kind kind, const std::string& sentence) {
  throw Fault(kind, sentence);
}

uint64_t compute(const Instruction& instruction, const uint64_t* registers) {
  const auto& sources = instruction.sources;
  return instruction.compute(instruction, registers[sources[0]], registers[sources[1]],
                             registers[sources[2]], registers[sources[3]]);
}

uint64_t compute_rounded(const Instruction& instruction, const uint64_t* registers) {
  const int previous = std::fegetround();
  std::fesetround(static_cast<int>(instruction.immediate));
  const uint64_t result = compute(instruction, registers);
  std::fesetround(previous);
  return result;
}

void pass(Thread& thread, const std::vector<Parameter>& from, uint32_t from_frame,
          const std::vector<Parameter>& to, uint32_t to_frame) {
  for (size_t index = 0; index < std::min(from.size(), to.size()); ++index)
    std::memcpy(thread.locals.data() + to_frame + to[index].offset,
                thread.locals.data() + from_frame + from[index].offset,
                std::min(from[index].size, to[index].size));
}

void return_to_caller(Thread& thread) {
  const Frame callee = thread.frames.back();
  thread.frames.pop_back();
  const Frame& caller = thread.frames.back();
  pass(thread, callee.function->signature.results, callee.first_local,
       caller.function->call_sites[thread.current().immediate].results, caller.first_local);
  thread.registers.resize(callee.first_register);
  thread.locals.resize(caller.first_local + caller.function->frame_size);
}

[[noreturn]] void trap(const Function& function, Trap reason) {
  if (reason == Trap::assertion)
    fail(Fault::Kind::assertion, "an assertion failed");
  fail(Fault::Kind::launch_failed,
       reason == Trap::instruction ? "trap" : function.name + " is not simulated");
}

} // namespace

void Launch::execute(Block& block, Thread& thread) {
  Frame* frame = nullptr;
  uint64_t* registers = nullptr;
  const auto enter_top_frame = [&] {
    frame = &thread.frames.back();
    registers = thread.registers.data() + frame->first_register;
  };
  enter_top_frame();

  for (int iterations = 0; thread.state == Thread::State::ready;) {
    const Instruction& instruction = *frame->next++;
    switch (instruction.op) {
    case Op::keep_factors:
      registers[instruction.immediate] = registers[instruction.sources[0]];
      registers[instruction.immediate + 1] = registers[instruction.sources[1]];
      [[fallthrough]];
    case Op::compute:
      registers[instruction.destination] = compute(instruction, registers);
      break;
    case Op::compute_rounded:
      registers[instruction.destination] = compute_rounded(instruction, registers);
      break;
    case Op::load:
    case Op::store:
    case Op::atomic:
      access(block, thread, instruction, registers);
      break;
    case Op::special:
      registers[instruction.destination] = read_special(block, thread, instruction);
      break;
    case Op::frame_address:
      registers[instruction.destination] = frame->first_local + instruction.immediate;
      break;
    case Op::shared_address:
      registers[instruction.destination] = kernel_.shared_offsets[instruction.immediate];
      break;
    case Op::branch:
      if ((registers[instruction.sources[0]] & 1) != instruction.variant)
        break;
      frame->next = frame->function->code.data() + instruction.immediate;
      if (frame->next <= &instruction) {
        --budget_;
        if (++iterations == iterations_per_turn)
          return;
      }
      break;
    case Op::skip:
      if (thread.operand(0) >= instruction.immediate)
        fail(Fault::Kind::launch_failed, "the index of a branch is out of range");
      frame->next += thread.operand(0);
      break;
    case Op::call:
      call(thread, instruction);
      enter_top_frame();
      break;
    case Op::ret:
      if (thread.frames.size() > 1) {
        return_to_caller(thread);
        enter_top_frame();
        break;
      }
      [[fallthrough]];
    case Op::exit:
      thread.state = Thread::State::exited;
      break;
    case Op::barrier:
      arrive_at_barrier(block, thread, Thread::State::at_barrier);
      break;
    case Op::warp:
      thread.state = Thread::State::at_warp_operation;
      break;
    case Op::cluster_barrier:
      arrive_at_barrier(block, thread, Thread::State::at_cluster_barrier);
      break;
    case Op::grid_wait:
      thread.state = producers_pending_ ? Thread::State::at_grid_wait : thread.state;
      break;
    case Op::yield:
      return;
    case Op::trap:
      trap(*frame->function, static_cast<Trap>(instruction.variant));
    }
  }
}

void Launch::access(Block& block, Thread& thread, const Instruction& instruction,
                    uint64_t* registers) {
  const Address address = registers[instruction.sources[0]] + instruction.immediate;
  if ((address & (instruction.alignment - 1)) != 0)
    fail(Fault::Kind::misaligned_address,
         fmt::format("{:#x} is not aligned to {} bytes", address, instruction.alignment));
  if (instruction.non_coherent && has_producers_)
    fail(Fault::Kind::launch_failed,
         "a non-coherent load may be hoisted or stale behind a programmatic edge");

  std::byte* bytes = locate(block, thread, instruction, address);
  const uint32_t size = instruction.type.bytes();
  const uint64_t operand = registers[instruction.sources[1]];
  if (instruction.op == Op::store)
    return write_bytes(bytes, size, operand);
  const uint64_t old = instruction.type.extend(instruction.is_volatile ? poll_bytes(bytes, size)
                                                                       : read_bytes(bytes, size));
  if (instruction.op == Op::atomic)
    write_bytes(
        bytes, size,
        instruction.compute(instruction, old, operand, registers[instruction.sources[2]], 0));
  registers[instruction.destination] = old;
}

std::byte* Launch::locate(Block& block, Thread& thread, const Instruction& instruction,
                          Address address) {
  const uint32_t size = instruction.type.bytes();
  const bool write = instruction.op != Op::load;
  const auto offset = static_cast<uint32_t>(address);
  const auto in_window = [&](Space space) { return address - offset == window(space); };
  const auto check = [&](size_t limit, const char* name) {
    if (size_t{offset} + size > limit)
      fail(Fault::Kind::illegal_address,
           fmt::format("{} of {} bytes at offset {} of {} bytes of {}", write ? "write" : "read",
                       size, offset, limit, name));
  };

  const Space space = instruction.space;
  if (space != Space::global) {
    if (in_window(Space::param)) {
      check(write ? 0 : parameters_.size(), "kernel parameters");
      return const_cast<std::byte*>(parameters_.data()) + offset;
    }
    if (space == Space::shared || in_window(Space::shared)) {
      check(block.shared.size(), "shared memory");
      return block.shared.data() + offset;
    }
    if (space != Space::generic || in_window(Space::local)) {
      check(thread.locals.size(), "local memory");
      return thread.locals.data() + offset;
    }
  }
  traffic_[write ? 1 : 0] += size;
  if (kernel_.reads_non_coherently && (write || instruction.non_coherent))
    watch(address, size, write);
  const Region*& region = recent_[write ? 1 : 0];
  if (!region || !region->holds(address, size))
    region = &memory_.access(device_, address, size, write);
  return region->bytes.get() + (address - region->base);
}

void Launch::watch(Address address, uint32_t size, bool write) {
  // An access is aligned, so it lies within one word of bits.
  const uint64_t bits = ((uint64_t{1} << size) - 1) << address % 64;
  uint64_t& written = written_[address / watched_page][address % watched_page / 64];
  if (write)
    written |= bits;
  else if (written & bits)
    fail(Fault::Kind::launch_failed,
         fmt::format("a non-coherent load of {:#x}, which this launch has written", address));
}

uint64_t Launch::read_special(const Block& block, const Thread& thread,
                              const Instruction& instruction) const {
  const auto axis = static_cast<size_t>(instruction.immediate);
  switch (static_cast<Special>(instruction.variant)) {
  case Special::tid:
    return thread.id[axis];
  case Special::ntid:
    return grid_.threads[axis];
  case Special::ctaid:
    return block.id[axis];
  case Special::nctaid:
    return grid_.blocks[axis];
  case Special::clusterid:
    return block.id[axis] / grid_.cluster[axis];
  case Special::nclusterid:
    return grid_.blocks[axis] / grid_.cluster[axis];
  case Special::cluster_ctaid:
    return block.id[axis] % grid_.cluster[axis];
  case Special::cluster_nctaid:
    return grid_.cluster[axis];
  case Special::laneid:
    return thread.index % 32;
  case Special::warpid:
    return thread.index / 32;
  case Special::dynamic_smem_size:
    return grid_.dynamic_shared_size;
  case Special::total_smem_size:
    return block.shared.size();
  case Special::clock:
    break;
  }
  return std::chrono::nanoseconds(Task::Clock::now().time_since_epoch()).count();
}

void Launch::call(Thread& thread, const Instruction& instruction) const {
  const uint64_t index = thread.reg(instruction.sources[0]) - window(Space::code);
  if (index >= program_.functions.size() || program_.functions[index].is_kernel)
    fail(Fault::Kind::illegal_address, "call of an address that is not a device function");
  if (thread.frames.size() == max_call_depth)
    fail(Fault::Kind::illegal_address, "stack overflow");

  const Function& callee = program_.functions[index];
  const Frame caller = thread.frames.back();
  const uint32_t first_local =
      (thread.locals.size() + frame_alignment - 1) / frame_alignment * frame_alignment;
  thread.frames.push_back({&callee, callee.code.data(), thread.registers.size(), first_local});
  thread.registers.insert(thread.registers.end(), callee.initial_registers.begin(),
                          callee.initial_registers.end());
  thread.locals.resize(first_local + callee.frame_size, poison);
  pass(thread, caller.function->call_sites[instruction.immediate].parameters, caller.first_local,
       callee.signature.parameters, first_local);
}

} // namespace sim::ptx
