#include "runner/no_results.hpp"

#include <atomic>

namespace conformance {
namespace {

std::atomic<bool> has_submitted = false;

} // namespace

void note_if_submission(std::string_view function, ur_result_t result) {
  // These two upload what they are created with.
  if (result == UR_RESULT_SUCCESS &&
      (function.starts_with("urEnqueue") || function == "urMemBufferCreate" ||
       function == "urMemImageCreate"))
    has_submitted = true;
}

void forget_submissions() {
  has_submitted = false;
}

bool may_be_of_results(std::string_view failure) {
  const bool is_comparison = failure.starts_with("Expected equality") ||
                             failure.starts_with("Expected: (") || failure.starts_with("Value of:");
  return has_submitted && is_comparison && failure.find("UR_RESULT_") == failure.npos;
}

} // namespace conformance
