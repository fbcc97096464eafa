#include "ptx/bytes.hpp"

#include <atomic>
#include <cstring>

namespace sim::ptx {

// Fixed sizes become single moves, which the host sees whole.
uint64_t read_bytes(const std::byte* bytes, uint32_t size) {
  uint64_t value = 0;
  if (size == 4)
    std::memcpy(&value, bytes, 4);
  else if (size == 8)
    std::memcpy(&value, bytes, 8);
  else
    std::memcpy(&value, bytes, size);
  return value;
}

uint64_t poll_bytes(std::byte* bytes, uint32_t size) {
  if (size == 4)
    return std::atomic_ref(*reinterpret_cast<uint32_t*>(bytes)).load(std::memory_order_relaxed);
  if (size == 8)
    return std::atomic_ref(*reinterpret_cast<uint64_t*>(bytes)).load(std::memory_order_relaxed);
  return read_bytes(bytes, size);
}

void write_bytes(std::byte* bytes, uint32_t size, uint64_t value) {
  if (size == 4)
    std::memcpy(bytes, &value, 4);
  else if (size == 8)
    std::memcpy(bytes, &value, 8);
  else
    std::memcpy(bytes, &value, size);
}

} // namespace sim::ptx
