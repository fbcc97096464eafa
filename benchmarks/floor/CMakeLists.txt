if(NOT VALGRIND_INCLUDE_DIR)
  message(STATUS "The floor benchmarks are left out: they need valgrind's headers")
  return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../kernels.cl)
file(READ ../kernels.cl text)
file(CONFIGURE OUTPUT kernels.inc CONTENT "R\"(@text@)\"" @ONLY)

add_library(bench_floor STATIC counting.cpp main.cpp plans.cpp reprise_side.cpp timing.cpp trial.cpp)
target_include_directories(bench_floor PRIVATE "${PROJECT_SOURCE_DIR}/test/simulators/include")
target_include_directories(bench_floor SYSTEM PRIVATE
                           "${VALGRIND_INCLUDE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(bench_floor PUBLIC bench_support bench_workload reprise_headers ur_loader
                      Threads::Threads ${CMAKE_DL_LIBS})

# add_floor(BACKEND LIBRARY...): the program for one backend, and a test that both sides are right.
function(add_floor backend)
  add_executable(ur-floor-${backend} ${backend}_side.cpp)
  target_link_libraries(ur-floor-${backend} PRIVATE bench_floor ${ARGN})
  # RUNPATH, unlike RPATH, lets LD_LIBRARY_PATH choose the driver.
  target_link_options(ur-floor-${backend} PRIVATE LINKER:--enable-new-dtags)
  add_dependencies(ur-floor-${backend} ur_adapter_${backend})
  string(TOUPPER ${backend} upper)
  set(name bench.${backend}.reprise_and_the_floor_are_right)
  if(TARGET reprise_sim_${backend})
    add_test(NAME ${name} COMMAND ${REPRISE_SIMULATE_${upper}} $<TARGET_FILE:ur-floor-${backend}> --smoke)
  elseif(REPRISE_BUILD_TESTS AND backend STREQUAL "opencl")
    add_test(NAME ${name} COMMAND ur-floor-opencl --smoke)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${REPRISE_TEST_ENV_intel_cxx}")
  endif()
endfunction()

add_floor(opencl OpenCL::OpenCL)
target_compile_definitions(ur-floor-opencl PRIVATE CL_TARGET_OPENCL_VERSION=300)
# For the rule that chooses how a batch runs, which both sides must share.
target_include_directories(ur-floor-opencl PRIVATE "${PROJECT_SOURCE_DIR}/source/adapters/opencl/queue")
if(TARGET ur_adapter_cuda)
  add_floor(cuda CUDA::cuda_driver CUDA::nvrtc)
endif()
if(TARGET ur_adapter_level_zero AND LEVEL_ZERO_LOADER)
  add_floor(level_zero level_zero_headers "${LEVEL_ZERO_LOADER}")
  target_link_options(ur-floor-level_zero PRIVATE LINKER:--allow-shlib-undefined)
endif()
if(TARGET ur_adapter_hip AND TARGET reprise_sim_hip)
  add_floor(hip reprise_sim_hip)
endif()
