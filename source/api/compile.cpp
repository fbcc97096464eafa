// Compiling apart from loading.
#include "generated/api.hpp"

#include "base/text.hpp"
#include "hal/adapter.hpp"
#include "hal/program.hpp"
#include "runtime/cache/cached_build.hpp"

namespace reprise {

void api::urxAdapterCompile(ur_adapter_handle_t, const char* architecture, const char* source,
                            size_t length, const char* options, urx_compiled_t* result) {
  const std::string name(trim(architecture));
  if (name.empty())
    fail(UR_RESULT_ERROR_INVALID_VALUE, "the architecture is empty");
  thread_local Compiled last;
  last = adapter().compile(name, read_source(source, length, URX_SOURCE_LANGUAGE_NONE),
                           options ? options : "");
  *result = {last.binary.data(), last.binary.size(), last.log.c_str()};
}

void api::urxAdapterGetCacheStatistics(ur_adapter_handle_t, urx_cache_statistics_t* statistics) {
  *statistics = CachedBuild::statistics();
}

} // namespace reprise
