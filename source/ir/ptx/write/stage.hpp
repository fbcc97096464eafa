#pragma once

#include "ir/ptx/write/cells.hpp"

namespace reprise::ptx {

/// What the stages of a joined kernel share.
struct Surroundings {
  Code& code;
  ir::Frame& frame;
  /// The registers that have its parameters. A local one is an address in shared memory.
  std::vector<std::string> pointers, locals;
  std::string marks;
  /// How many sites the stages so far have had.
  uint32_t sites = 0;
};

/// The operands that name the barrier of the threads that stand for one group.
std::string barrier_of(ir::Frame& frame, const ir::Frame::Place& place);
/// For a phase that has warp slots: the mask of the lanes that stand for one group.
uint32_t lanes_of(const ir::Phase& phase);

/// Writes one thread's run of a stage.
void write_stage(Surroundings& around, Cells& cells, const ir::Stage& stage,
                 const ir::Frame::Place& place);

std::string write_kernel(const ir::Recipe& recipe);

} // namespace reprise::ptx
