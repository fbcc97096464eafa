# The larger examples, on each CPU driver and each simulated one.
include("${PROJECT_SOURCE_DIR}/cmake/test_drivers.cmake")

if(NOT TARGET decode_engine)
  return()
endif()

set(drivers ${REPRISE_TEST_DRIVERS})
foreach(backend cuda hip level_zero)
  string(TOUPPER ${backend} upper)
  if(TARGET reprise_sim_${backend} AND TARGET ur_adapter_${backend})
    list(APPEND drivers simulated_${backend})
    set(launcher_simulated_${backend} ${REPRISE_SIMULATE_${upper}} --seed 3 --leaks fail)
  endif()
endforeach()
set(REPRISE_TEST_ENV_simulated_cuda REPRISE_CUDA_DEPENDENT_LAUNCH=on)

# add_example_test(DRIVER NAME COMMAND...)
function(add_example_test driver name)
  add_test(NAME example.${driver}.${name} COMMAND ${launcher_${driver}} ${ARGN})
  set_tests_properties(example.${driver}.${name} PROPERTIES
                       ENVIRONMENT "${REPRISE_TEST_ENV_${driver}}" TIMEOUT 300)
endfunction()

add_executable(decode-kernel-tests decode_kernels_test.cpp)
target_link_libraries(decode-kernel-tests PRIVATE decode_engine GTest::gtest)
target_compile_options(decode-kernel-tests PRIVATE -O0)

foreach(driver IN LISTS drivers)
  add_example_test(${driver} decode.kernels $<TARGET_FILE:decode-kernel-tests> --gtest_brief=1)
endforeach()

if(simulated_cuda IN_LIST drivers)
  add_executable(decode-join-tests decode_joins_test.cpp "${PROJECT_SOURCE_DIR}/benchmarks/decode/generated_model.cpp")
  target_link_libraries(decode-join-tests PRIVATE decode_engine reprise_sim_cuda GTest::gtest_main)
  set(join_tests env REPRISE_COMPILE=on $<TARGET_FILE:decode-join-tests>)
  add_example_test(simulated_cuda decode.joins ${join_tests} --gtest_filter=-*Grows)
  # The interpreter would take long over the trials of a cluster.
  add_example_test(simulated_cuda decode.joins.growing --compute-capability 8.0 ${join_tests} --gtest_filter=*Grows)
endif()

set(python "${REPRISE_DEPS_DIR}/venv/bin/python")
if(NOT EXISTS "${python}" OR NOT TARGET decode)
  message(STATUS "The examples' tests in Python are left out: scripts/test installs their needs")
  return()
endif()

set(decode_test "${python}" "${CMAKE_CURRENT_SOURCE_DIR}/decode_test.py" $<TARGET_FILE:decode>)
foreach(driver IN LISTS drivers)
  add_example_test(${driver} decode.steps ${decode_test} Steps)
endforeach()
if(pocl3 IN_LIST drivers)
  add_example_test(pocl3 decode.options_and_refusals ${decode_test} Options Refusals FrontEnd)
endif()

# Open MPI's plug-ins load the system's C++ library.
set(REPRISE_TEST_ENV_intel ${REPRISE_TEST_ENV_intel_cxx})

if(TARGET stencil)
  # Open MPI leaks in plug-ins that it has unloaded by the end, so no suppression can name them.
  set(mpi_test env LSAN_OPTIONS=detect_leaks=0 "${python}" "${CMAKE_CURRENT_SOURCE_DIR}/mpi_test.py"
               "${MPIEXEC_EXECUTABLE}" $<TARGET_FILE:stencil>)
  foreach(driver IN LISTS drivers)
    add_example_test(${driver} mpi.four_ranks_match_one ${mpi_test} Field)
  endforeach()
  if(pocl3 IN_LIST drivers)
    add_example_test(pocl3 mpi.edges ${mpi_test} Edges)
  endif()
endif()
