// The cache's folder. An entry is the file KEY.program, where KEY is 32 hexadecimal digits. A
// writer fills KEY.partial-XXXXXX and renames it, so processes need no lock. An entry that another
// user owns is not loaded. Numbers have 64 bits, in the machine's byte order:
//
//    0  "REPRISEP"
//    8  The format's version, 1
//   16  XXH3-128 of the file from offset 32 on, the high half first
//   32  The key, the high half first
//   48  The binary's size
//   56  The binary, and then the build's log. On OpenCL the binary starts with a string that gives
//       the kind of each kernel parameter.
#pragma once

#include "hal/compiled.hpp"
#include "ir/program/program_image.hpp"
#include "runtime/cache/settings.hpp"

#include <optional>

namespace reprise {

std::filesystem::path entry_path(const CacheSettings& settings, const Digest& key);

/// Gives nothing if there is no such entry. Throws the reason if there is one that cannot be used.
std::optional<Compiled> read_entry(const CacheSettings& settings, const Digest& key);
/// Others see the whole entry or none of it. Then drops the entries that were used longest ago,
/// until the folder is within its size. Throws the reason if it cannot.
void write_entry(const CacheSettings& settings, const Digest& key, const Compiled& compiled);

} // namespace reprise
