// Kernels for the analysis, written as HIP source.
#pragma once

#include "ir/source/language.hpp"

namespace reprise {

/// The first word of each parameter of `k(int* out, int* in, int n)`.
constexpr uint16_t out_word = 0, in_word = 2, n_word = 4;

/// Four groups of 64.
inline Situation usual_launch(uint32_t n = 1000) {
  return {.shape = {1, {256, 1, 1}, {64, 1, 1}},
          .words = {0, 0, 0, 0, n},
          .starts = {0, 2, 4, 5},
          .roots = WordSet().set(out_word).set(in_word)};
}

template <class Change>
Situation launch_with(Change change) {
  Situation situation = usual_launch();
  change(situation);
  return situation;
}

inline std::shared_ptr<const ir::Body> read_kernel(const ir::Language& language,
                                                   std::string_view text) {
  const SharedImage image = make_image(language.form, std::as_bytes(std::span(text)));
  return std::make_shared<ir::Body>(language.open(*image)->read("k", false));
}

/// What a step is refused for, or "none".
template <class Step>
std::string refusal_of(Step step) try {
  step();
  return "none";
} catch (const Error& error) {
  return error.what();
}

/// `I` is a work-item's id, and `SIZE` their number. Each build option follows a NUL.
inline ir::Analysis analyze_source(const std::string& statements,
                                   const Situation& situation = usual_launch(),
                                   const std::string& options = "") {
  return ir::analyze(
      read_kernel(source::language(), "#define I (int)(blockIdx.x * blockDim.x + threadIdx.x)\n"
                                      "#define SIZE (int)(blockDim.x * gridDim.x)\n"
                                      "__global__ void k(int* out, int* in, int n) {" +
                                          statements + "}" + options),
      situation);
}

/// Every byte that may be written through `out`.
inline Interval written(const ir::Analysis& analysis) {
  std::optional<Interval> all;
  for (const Access& access : analysis.effects.accesses)
    if (access.root == out_word && access.writes)
      all = all.value_or(access.reach) | access.reach;
  return all.value_or(Interval{0, -1});
}

} // namespace reprise
