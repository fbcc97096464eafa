// A few instructions, made into a kernel for the compiler.
#pragma once

#include "../../unit/analysis/kernels.hpp"

#include "ir/ptx/language.hpp"

#include <gmock/gmock.h>

namespace reprise {

/// `i` is the thread's id, `at` is `out + 4 * i` and `own` is local memory.
inline std::string module_with(const std::string& code, const std::string& before = "",
                               const std::string& attributes = "") {
  return ".version 8.3 .target sm_90 .address_size 64\n" + before +
         "\n.visible .entry k(.param .u64 out_, .param .u64 in_, .param .u32 n_)" + attributes + R"(
{
  .reg .pred p, q; .reg .b16 s; .reg .b32 i, n, a, b, c; .reg .b64 out, in, at, x, y;
  .reg .f32 e, f, g, h;
  ld.param.u64 out, [out_]; ld.param.u64 in, [in_]; ld.param.u32 n, [n_];
  mov.u32 i, %reprise_id; mad.wide.u32 at, i, 4, out;
)" + (code.find("own") != code.npos ? ".local .align 8 .b8 own[32];" : "") +
         code + "\nret;\n}\n";
}

inline std::shared_ptr<const ir::Body> read_ptx(const std::string& module) {
  return read_kernel(ptx::language(90, true), module);
}

inline ir::Analysis analyze_ptx(const std::string& code, Situation situation = usual_launch()) {
  const auto body = read_ptx(module_with(code));
  if (body->text->local_memory) {
    situation.roots.set(situation.words.size());
    situation.words.resize(situation.words.size() + 2);
    situation.starts.push_back(situation.words.size());
  }
  return ir::analyze(body, situation);
}

/// `out` is the joined kernel's first pointer, and `in` its second.
inline ir::Stage stage(const std::string& code, const Situation& situation = usual_launch()) {
  using Kind = ir::Source::Kind;
  return {std::make_shared<ir::Analysis>(analyze_ptx(code, situation)),
          {},
          {{Kind::pointer, 0}, {}, {Kind::pointer, 1}, {}, {}}};
}

} // namespace reprise
