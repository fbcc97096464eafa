// PTX in the decoded form that the interpreter runs.
#pragma once

#include "engine/memory.hpp"
#include "engine/settings.hpp"

#include <array>
#include <deque>
#include <string>
#include <vector>

namespace sim::ptx {

struct Type {
  enum class Kind : uint8_t { untyped, unsigned_integer, signed_integer, floating, predicate };

  Kind kind = Kind::untyped;
  uint8_t bits = 64;

  [[nodiscard]] bool is_signed() const { return kind == Kind::signed_integer; }
  [[nodiscard]] bool is_floating() const { return kind == Kind::floating; }
  [[nodiscard]] uint32_t bytes() const { return bits / 8; }
  [[nodiscard]] uint64_t truncate(uint64_t value) const {
    return value << (64 - bits) >> (64 - bits);
  }
  /// A register's bits above its type are unspecified, so every reader goes through this.
  [[nodiscard]] uint64_t extend(uint64_t value) const {
    return is_signed() ? static_cast<int64_t>(value << (64 - bits)) >> (64 - bits)
                       : truncate(value);
  }
};

constexpr Type predicate_type{Type::Kind::predicate, 1};

/// The constant space is part of `global`. Addresses in `shared` and `local` are 32-bit offsets.
/// Those in `param` lie in its window for a kernel's parameters, and are otherwise `local` ones.
enum class Space : uint8_t { generic, global, shared, local, param, code };

/// Where a space begins among generic addresses.
constexpr Address window(Space space) {
  return (Address{0xFE000000} + static_cast<Address>(space)) << 32;
}

/// An index into a call's registers, which also hold its constants.
using Slot = uint32_t;
constexpr Slot zero_slot = 0;
constexpr Slot discard_slot = 1;

enum class Op : uint8_t {
  compute,         ///< destination = compute(sources)
  compute_rounded, ///< The same, under the rounding mode `immediate`.
  keep_factors,    ///< Computes a product, and copies its sources to the slots from `immediate`.
  load,            ///< From sources[0] + immediate.
  store,           ///< sources[1], to that address.
  atomic,          ///< Stores compute(old, sources[1], sources[2]) there.
  special,         ///< Reads the Special `variant`, on the axis `immediate`.
  frame_address,   ///< Of the call's local byte `immediate`.
  shared_address,  ///< Of the module's shared variable `immediate`.
  branch,          ///< To `immediate`, if the predicate sources[0] equals `variant`.
  skip,            ///< Skips sources[0] instructions, of `immediate` that follow.
  call,            ///< Of the address sources[0], with the call site `immediate`.
  ret,
  exit,
  barrier,         ///< The Reduction `variant`; sources: barrier, thread count, predicate.
  warp,            ///< The WarpOp `variant`; sources[3] is the mask, `immediate` a second result.
  cluster_barrier, ///< barrier.cluster.wait. Each thread must have arrived just before.
  grid_wait,       ///< griddepcontrol.wait
  yield,
  trap, ///< For the Trap `variant`.
};

enum class Special : uint8_t {
  tid,
  ntid,
  ctaid,
  nctaid,
  clusterid,
  nclusterid,
  cluster_ctaid,
  cluster_nctaid,
  laneid,
  warpid,
  dynamic_smem_size,
  total_smem_size,
  clock,
};
enum class Reduction : uint8_t { none, count, all, any };
enum class WarpOp : uint8_t {
  up,
  down,
  butterfly,
  index,
  all,
  any,
  uniform,
  ballot,
  sync,
  active,
  reduce
};
enum class Trap : uint8_t { instruction, assertion, system_call };

/// What an instruction is to `contract`. Products, quotients and sums have no rounding mode.
enum class Role : uint8_t {
  other,
  move,
  negation,
  high_half, ///< Of 64 bits.
  pair,      ///< Of a high half and a low one.
  product,
  quotient,
  sum,
  difference
};

struct Instruction;
using Compute = uint64_t (*)(const Instruction&, uint64_t, uint64_t, uint64_t, uint64_t);

struct Instruction {
  Op op = Op::compute;
  Type type;
  Type source_type; ///< Of a conversion.
  Space space = Space::generic;
  uint8_t variant = 0;
  uint8_t alignment = 1;
  bool flush_subnormals = false;
  bool saturate = false;
  bool round_to_integer = false;
  bool non_coherent = false;
  bool is_volatile = false;
  /// Of a barrier: a warp's threads must all be at the same one.
  bool is_aligned = false;
  Role role = Role::other;
  uint32_t line = 0;
  Slot destination = discard_slot;
  std::array<Slot, 4> sources{};
  int64_t immediate = 0;
  Compute compute = nullptr;
};

struct Parameter {
  uint32_t offset = 0;
  uint32_t size = 0;
};

/// Offsets are into a kernel's parameter buffer, or else into the local memory of a call.
struct Signature {
  std::vector<Parameter> parameters;
  std::vector<Parameter> results;
};

using Dim3 = std::array<uint32_t, 3>;

inline uint64_t volume(const Dim3& size) {
  return uint64_t{size[0]} * size[1] * size[2];
}

struct Function {
  std::string name;
  bool is_kernel = false;
  Signature signature;
  std::vector<Instruction> code; ///< Empty until the function is defined.
  std::vector<Signature> call_sites;
  std::vector<uint64_t> initial_registers;
  uint32_t frame_size = 0;
  /// The functions that it names, as indices into the module.
  std::vector<size_t> references;

  // Kernels only. A size that the kernel does not declare is all zeroes.
  uint32_t parameter_size = 0;
  Dim3 required_threads{};
  Dim3 max_threads{};
  Dim3 required_cluster{};
  bool reads_non_coherently = false;
  uint32_t static_shared_size = 0;
  uint32_t dynamic_shared_offset = 0;
  std::vector<uint32_t> shared_offsets; ///< By the module's shared variable.
};

struct SharedVariable {
  uint32_t size = 0; ///< 0 for the dynamic array.
  uint32_t alignment = 1;
};

/// What a surface object points at, in device memory.
struct Surface {
  Address base;
  uint64_t pitch, width, height;
  /// What an access outside the surface reads and writes.
  std::array<uint64_t, 4> zeros{}, sink{};
};

struct Global {
  std::string name;
  Address address = 0;
  size_t size = 0;
};

struct Program {
  std::deque<Function> functions;
  std::vector<SharedVariable> shared_variables;
  std::vector<Global> globals;
  int target = 0; ///< 90 for sm_90.
};

} // namespace sim::ptx
