# reprise-run reads selectors too.
add_library(reprise_selector STATIC selection/selector.cpp)
reprise_show_folders(reprise_selector PUBLIC loader)
target_link_libraries(reprise_selector PUBLIC reprise_abi)

set(generated catalog.cpp catalog_checks.cpp loader_exports.cpp print_exports.cpp)
list(TRANSFORM generated PREPEND "${REPRISE_GENERATED_DIR}/")
add_library(ur_loader SHARED
  adapter_library.cpp catalog.cpp clients.cpp config.cpp discovery.cpp selection/device_selection.cpp
  failure.cpp printing.cpp routes.cpp session.cpp ${generated}
  layers/addresses.cpp layers/bounds.cpp layers/device_track.cpp layers/freed_memory.cpp
  layers/parameters.cpp layers/references.cpp
  layers/stack.cpp layers/timeline.cpp layers/timeline_writer.cpp layers/tracing.cpp
  layers/walk.cpp layers/work_names.cpp)
target_link_libraries(ur_loader PUBLIC reprise_headers
                      PRIVATE reprise_own_runtime reprise_selector
                              nlohmann_json::nlohmann_json)

if(NVTX_INCLUDE_DIR)
  target_sources(ur_loader PRIVATE layers/nvtx.cpp)
  target_include_directories(ur_loader SYSTEM PRIVATE "${NVTX_INCLUDE_DIR}")
  target_compile_definitions(ur_loader PRIVATE REPRISE_HAS_NVTX)
else()
  message(STATUS "Leaving out NVTX ranges: nvtx3/nvToolsExt.h was not found")
endif()

# The loader is preloaded into other people's programs. It exports the API alone, binds its own
# references locally, and stays mapped for clients that call it from their exit handlers.
set(version_script "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(ur_loader PRIVATE "LINKER:--version-script=${version_script}"
                    LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--no-undefined)
set_target_properties(ur_loader PROPERTIES VERSION 0.12.0 SOVERSION 0
                      LINK_DEPENDS "${version_script}")
