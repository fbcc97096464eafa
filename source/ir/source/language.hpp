#pragma once

#include "ir/kernel/language.hpp"

namespace reprise::source {

/// HIP C++, of which it reads this part:
/// - Types: integers, bool, float, double, pointers, arrays, plain structs, typedef and using;
///   float2, float4, double2, int2, int4, uint2 and uint4, by member. Not volatile, halves,
///   enumerations, unions, attributes, or operators on vectors.
/// - Statements: declarations, auto, if, for, while, do, break, continue, return and #pragma
///   unroll. Not switch, goto or asm.
/// - Expressions: C's operators, casts, and sizeof of a type. Not the address of a scalar variable,
///   a variable that changes inside an expression that uses it again, or a change to a struct
///   argument.
/// - The launch: threadIdx, blockIdx, blockDim, gridDim and __launch_bounds__. Not hipThreadIdx_x
///   and the like, which have 64 bits in ROCm 5.7.
/// - Groups: __shared__ of a fixed size, __syncthreads, fences and integer atomics. Not extern
///   __shared__, warpSize, shuffles or votes.
/// - The library: most math functions of numbers alone, bit casts of floats, make_float4 and the
///   like, and min and max unless they mix integer types. Not printf.
/// - The program: scalar constants, and functions that are declared once, with value or reference
///   parameters. Not templates, overloads, prototypes, recursion, namespaces, or __device__ and
///   __constant__ variables.
/// - Directives: #define, #undef, #ifdef, #ifndef, #if 0 or 1, #else, and the #include of
///   hip/hip_runtime.h. Not macros with #, ## or ..., nor tests of most names that start with __.
/// - Options: -D, -U, -I, -O, -W, -g, -std, the target, -ffast-math, -ffp-contract and a few more.
///   Not -include or -Ofast.
///
/// Anything else leaves the kernels that use it as they were recorded. A directive, an option or a
/// `using namespace` that is not read does so for the whole program.
const ir::Language& language();

} // namespace reprise::source
