// A program often frees its memory before it releases the work that used it. The report at that
// release must still say why that work was not joined while it ran. Both functions are thread-safe.
#pragma once

#include "hal/allocations.hpp"

namespace reprise {

/// Past a limit, it forgets the earlier ones.
void remember_freed(const Allocation& allocation);
/// The base and the size of the last that held `pointer`.
std::optional<Allocation> recall_freed(const void* pointer);

} // namespace reprise
