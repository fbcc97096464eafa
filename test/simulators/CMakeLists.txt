# Simulated vendor drivers. See docs/simulation.md.
add_library(reprise_sim_headers INTERFACE)
target_include_directories(reprise_sim_headers INTERFACE include)

# Object libraries, so that a driver exports the control functions that it never calls itself.
add_library(reprise_sim_engine OBJECT
  engine/calls.cpp engine/engine.cpp engine/memory.cpp engine/scheduler.cpp engine/settings.cpp
  engine/shared_pages.cpp engine/transfer.cpp)
target_include_directories(reprise_sim_engine PUBLIC .)
target_link_libraries(reprise_sim_engine PUBLIC reprise_sim_headers fmt::fmt Threads::Threads)
target_compile_options(reprise_sim_engine PRIVATE -O1)

add_subdirectory(level_zero)

if(NOT CUDAToolkit_FOUND)
  message(STATUS "The simulated CUDA driver is left out: no CUDA toolkit")
  return()
endif()

add_library(reprise_sim_ptx OBJECT
  ptx/block.cpp ptx/bytes.cpp ptx/contraction.cpp ptx/declaration.cpp ptx/decoder.cpp
  ptx/execute.cpp ptx/floating.cpp ptx/integer.cpp ptx/launch.cpp ptx/loader.cpp ptx/opcodes.cpp
  ptx/surface.cpp ptx/tokens.cpp)
target_link_libraries(reprise_sim_ptx PUBLIC reprise_sim_engine)
target_compile_options(reprise_sim_ptx PRIVATE -O2 -frounding-math -ffp-contract=off)
# These touch only a launch's own state, such as registers, and watching that is slow.
set_source_files_properties(ptx/execute.cpp ptx/floating.cpp ptx/integer.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

# The HIP runtime is built on these too.
add_library(reprise_sim_cuda_objects OBJECT
  cuda/allocation.cpp cuda/array.cpp cuda/capture.cpp cuda/context.cpp cuda/copy.cpp cuda/device.cpp
  cuda/driver.cpp cuda/entry.cpp cuda/executable.cpp cuda/function.cpp cuda/graph.cpp
  cuda/image.cpp cuda/ipc.cpp cuda/module.cpp cuda/node.cpp cuda/operation.cpp cuda/results.cpp
  cuda/stream.cpp cuda/virtual_memory.cpp)
target_link_libraries(reprise_sim_cuda_objects PUBLIC reprise_sim_ptx reprise_ir_ptx CUDA::toolkit)
target_compile_options(reprise_sim_cuda_objects PRIVATE -O1)

# It has a folder of its own, so that nothing finds it by accident. Its threads outlive a dlclose.
set(folder "${PROJECT_BINARY_DIR}/sim/cuda")
add_library(reprise_sim_cuda SHARED)
set_target_properties(reprise_sim_cuda PROPERTIES
                      OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${folder}")
target_link_libraries(reprise_sim_cuda PUBLIC reprise_sim_headers CUDA::toolkit
                      PRIVATE reprise_sim_engine reprise_sim_ptx reprise_sim_cuda_objects)
target_link_options(reprise_sim_cuda PRIVATE LINKER:-z,nodelete LINKER:-z,defs
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cuda/exports.map")

# scripts/simulate puts the one that matches the reported version on the library path.
set(nvrtc12 "${REPRISE_DEPS_DIR}/nvrtc12/targets/x86_64-linux/lib")
file(MAKE_DIRECTORY "${folder}")
file(CREATE_LINK "${CUDAToolkit_LIBRARY_DIR}" "${folder}/nvrtc${CUDAToolkit_VERSION_MAJOR}" SYMBOLIC)
if(EXISTS "${nvrtc12}")
  file(CREATE_LINK "${nvrtc12}" "${folder}/nvrtc12" SYMBOLIC)
endif()

set(REPRISE_SIMULATE_CUDA
    "${Python3_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/scripts/simulate" cuda
    --build-dir "${PROJECT_BINARY_DIR}"
    CACHE INTERNAL "What precedes options and a command, to run it on the simulated CUDA driver")

add_subdirectory(hip)
add_subdirectory(tests)
