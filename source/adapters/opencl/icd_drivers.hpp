// An ICD loader passes over a driver that it cannot load, and says nothing. This finds the reason.
#pragma once

#include <string>
#include <vector>

namespace reprise::opencl {

/// Where the ICD loader at that path looks for .icd files if no setting names a folder.
std::string default_vendors_folder(const std::string& icd_loader);

/// One sentence for each driver that is registered and not loaded. Call it once the ICD loader has
/// listed its platforms.
std::vector<std::string> explain_missing_drivers(const std::string& icd_loader);

} // namespace reprise::opencl
