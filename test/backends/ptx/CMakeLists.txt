if(NOT TARGET reprise_ir_ptx)
  message(STATUS "Leaving out the PTX tests: no CUDA toolkit")
  return()
endif()

include(images.cmake)
add_executable(ptx-tests analysis_test.cpp dependent_launch_test.cpp image_test.cpp module_test.cpp
               reader_test.cpp writer_test.cpp)
add_custom_target(ptx_images DEPENDS ${images})
add_dependencies(ptx-tests ptx_images)
target_compile_definitions(ptx-tests PRIVATE IMAGE_DIR="${image_dir}")
target_compile_options(ptx-tests PRIVATE -O0)
target_link_libraries(ptx-tests PRIVATE reprise_ir_ptx reprise_ir_source GTest::gmock_main)
add_test(NAME ptx.unit COMMAND ptx-tests)

if(TARGET reprise_sim_cuda)
  add_executable(ptx-division-tests division_test.cpp)
  target_compile_options(ptx-division-tests PRIVATE -O0)
  target_link_libraries(ptx-division-tests PRIVATE reprise_ir_ptx reprise_sim_cuda GTest::gtest_main)
  add_test(NAME ptx.division COMMAND ptx-division-tests)
endif()

find_package(nlohmann_json REQUIRED)
add_executable(ptx-edit ptx_edit.cpp)
target_compile_options(ptx-edit PRIVATE -O0)
target_link_libraries(ptx-edit PRIVATE reprise_ir_ptx nlohmann_json::nlohmann_json)

find_program(REPRISE_NVDISASM nvdisasm
  HINTS "${CUDAToolkit_BIN_DIR}" "${REPRISE_DEPS_DIR}/cudatools/bin")
if(NOT REPRISE_NVDISASM)
  message(STATUS "Leaving out the assembly of edited PTX: no nvdisasm")
  return()
endif()

function(add_assembly_test name file)
  add_test(NAME ptx.assemble.${name}
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/assemble.py"
      --editor $<TARGET_FILE:ptx-edit> --nvcc "${CUDAToolkit_NVCC_EXECUTABLE}"
      --nvdisasm "${REPRISE_NVDISASM}" "${file}")
endfunction()

add_assembly_test(awkward "${CMAKE_CURRENT_SOURCE_DIR}/kernels/awkward.cu")
add_assembly_test(unusual "${CMAKE_CURRENT_SOURCE_DIR}/kernels/unusual.ptx")
add_assembly_test(conformance "${PROJECT_SOURCE_DIR}/test/conformance/kernels/cuda.cu")
add_assembly_test(cuda_tests "${PROJECT_SOURCE_DIR}/test/backends/cuda/kernels.cu")
add_assembly_test(benchmarks "${PROJECT_SOURCE_DIR}/benchmarks/cuda/kernels.cu")
if(TARGET heat)
  add_assembly_test(example $<TARGET_FILE:heat>)
endif()
# test/integration/sycl builds this program under the same condition.
if(EXISTS "${REPRISE_DEPS_DIR}/dpcpp/bin/icpx" AND EXISTS "${REPRISE_DEPS_DIR}/cuda12/bin/ptxas"
   AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_assembly_test(dpcpp "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sycl-graph-cuda")
endif()
