// A kernel's reads and writes of memory. ThreadSanitizer watches these, and not the registers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sim::ptx {

uint64_t read_bytes(const std::byte* bytes, uint32_t size);
/// A volatile load. PTX makes it a relaxed one, so the host may write the word meanwhile.
uint64_t poll_bytes(std::byte* bytes, uint32_t size);
void write_bytes(std::byte* bytes, uint32_t size, uint64_t value);

} // namespace sim::ptx
