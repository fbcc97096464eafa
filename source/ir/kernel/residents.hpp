// Which arrays a chain of one group may keep in local memory from its start to its end.
#pragma once

#include "ir/kernel/recipe.hpp"

namespace reprise::ir {

/// By pointer. Some stage must be sure to write all that any of them may write through it.
/// Otherwise the stores at the end could undo what other work has written meanwhile. The caller
/// checks that the bytes exist and that no other pointer reaches them, and sets `local`.
std::map<uint32_t, Recipe::Resident> possible_residents(const Recipe& recipe);

} // namespace reprise::ir
