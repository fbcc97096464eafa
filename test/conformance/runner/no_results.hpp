// For --no-results: a driver that checks calls and executes nothing.
#pragma once

#include <ur_api.h>

#include <string_view>

namespace conformance {

/// Thread-safe.
void note_if_submission(std::string_view function, ur_result_t result);
/// Call it as each test starts.
void forget_submissions();
/// Whether a failure is a comparison that may be of the device's results: it follows a submission,
/// and is not of result codes. A refused call, a wrong sentence and a blocked host are never that.
bool may_be_of_results(std::string_view failure);

} // namespace conformance
