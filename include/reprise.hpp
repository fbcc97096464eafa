/// @file reprise.hpp
/// The C API for C++20: owning handles, typed launches and updates, and exceptions. docs/cpp.md is
/// the guide. Each class converts to its C handle, so any C function can be used beside it.
#pragma once

#include "reprise/queue.hpp"
