include("${PROJECT_SOURCE_DIR}/cmake/test_drivers.cmake")

# Hiding the toolkit's stub libcuda.so.1 is the point here, and CMake would warn of it.
list(FILTER CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/stubs$")

add_executable(simulator-tests fixture.cpp interpreter_test.cpp ordering_test.cpp rules_test.cpp)
target_compile_definitions(simulator-tests PRIVATE SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(simulator-tests PRIVATE -O0)
target_link_libraries(simulator-tests PRIVATE reprise_sim_cuda CUDA::nvrtc GTest::gtest_main)

# add_simulated_test(NAME [simulate's options...] COMMAND...)
function(add_simulated_test name)
  if(name MATCHES "^conformance.cuda_13.0.seed_1")
    reprise_add_counted_test(simulated.${name} ${REPRISE_SIMULATE_CUDA} ${ARGN})
  else()
    add_test(NAME simulated.${name} COMMAND ${REPRISE_SIMULATE_CUDA} ${ARGN})
  endif()
  set_tests_properties(simulated.${name} PROPERTIES TIMEOUT 600)
endfunction()

add_simulated_test(driver $<TARGET_FILE:simulator-tests>)
foreach(seed 2 3 4)
  add_simulated_test(driver.seed_${seed} --seed ${seed}
                     $<TARGET_FILE:simulator-tests> --gtest_filter=Ordering.*)
endforeach()

if(NOT TARGET ur_adapter_cuda)
  return()
endif()
set(conformance $<TARGET_FILE:ur-conformance> --gtest_brief=1)

function(add_simulated_conformance version seed name filter)
  if(version VERSION_LESS 13 AND NOT EXISTS "${folder}/nvrtc12")
    message(STATUS "Tests as CUDA ${version} are left out: ${nvrtc12} is absent")
    return()
  endif()
  set(name conformance.cuda_${version}.seed_${seed}.${name})
  add_simulated_test(${name} --version ${version} --seed ${seed}
                     ${conformance} --gtest_filter=${filter})
  set_tests_properties(simulated.${name} PROPERTIES ENVIRONMENT "${ARGN}" LABELS conformance)
endfunction()

set(eager "-*CommandBuffer*")
set(buffers "*CommandBuffer*")
set(native REPRISE_LOWERING=native)
set(replay REPRISE_LOWERING=replay)
set(on REPRISE_CUDA_DEPENDENT_LAUNCH=on)
set(off REPRISE_CUDA_DEPENDENT_LAUNCH=off)
add_simulated_conformance(13.0 1 eager ${eager} ${on})
add_simulated_conformance(12.0 4 eager ${eager} ${off})
add_simulated_conformance(13.0 1 native.dependent ${buffers} ${native} ${on})
add_simulated_conformance(13.0 4 native.dependent ${buffers} ${native} ${on})
add_simulated_conformance(13.0 3 native ${buffers} ${native} ${off})
add_simulated_conformance(12.0 2 native.dependent ${buffers} ${native} ${on})
add_simulated_conformance(13.0 2 replay ${buffers} ${replay} ${on})
add_simulated_conformance(12.0 1 replay ${buffers} ${replay} ${off})
add_simulated_conformance(13.0 5 graph_memory *CommandBufferAlloc*:*Child*:*Capture*:*Conditional*
                          ${on} REPRISE_GRAPH_MEMORY=on)

set(diamond env ${native} ${conformance} --gtest_filter=*CommandBufferOrder.ADiamond*)
add_simulated_test(a_diamond_passes_with_every_edge ${diamond})
# The third edge leads from the slow producer to its consumer.
add_simulated_test(a_diamond_fails_without_one_edge --drop-edge 3 ${diamond})
set_tests_properties(simulated.a_diamond_passes_with_every_edge PROPERTIES
                     FAIL_REGULAR_EXPRESSION "PASSED +\\] 0 tests")
set_tests_properties(simulated.a_diamond_fails_without_one_edge PROPERTIES
                     PASS_REGULAR_EXPRESSION "FAILED +\\] [^\n]*ADiamond")

# A short run for each optional function, over the features that such a function can serve.
set(features CommandBufferUpdate CommandBufferNative CommandBufferEvent ProgramTest KernelTest
             DeviceInfo VirtualMemory CommandBufferConditional CommandBufferEdit)
list(JOIN features ".*/Device0:" features)
string(PREPEND features "HostRange.IsHostUsm*/Device0:Ipc*Memory.AHandleEnds*/Device0:")
# In parts, so that each ends in time under ThreadSanitizer.
set(parts 4)
foreach(part RANGE 1 ${parts})
  add_simulated_test(each_symbol_hidden.${part} env ${on}
    "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/hide_each_symbol.py" --part ${part} ${parts}
    $<TARGET_FILE:ur_adapter_cuda> $<TARGET_FILE:reprise_sim_cuda> $<TARGET_FILE:urinfo>
    ${conformance} --gtest_filter=${features}.*/Device0)
endforeach()

# The conditions under which test/integration/sycl builds the program.
if(EXISTS "${REPRISE_DEPS_DIR}/dpcpp/bin/icpx" AND EXISTS "${REPRISE_DEPS_DIR}/cuda12/bin/ptxas"
   AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  foreach(lowering native replay)
    # The preload follows `env`, so that it does not reach the script's own interpreter.
    add_simulated_test(sycl.${lowering} env ${${lowering}} ${on} LD_PRELOAD=libur_loader.so.0
                       "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sycl-graph-cuda")
    set_tests_properties(simulated.sycl.${lowering} PROPERTIES
                         ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
  endforeach()
endif()
