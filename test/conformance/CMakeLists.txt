set(kernel_files kernels/opencl.cl kernels/cuda.cu kernels/kernels.inc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
file(READ kernels/opencl.cl opencl_dialect)
file(READ kernels/cuda.cu cuda_dialect)
file(READ kernels/kernels.inc test_kernels)
configure_file(support/kernel_text.cpp.in kernel_text.cpp @ONLY)

# The fixtures and main(), which test/backends/opencl uses too. Optimizing tests only slows the build.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "/vendor_[a-z_]+\\.cpp$")
add_library(conformance_support STATIC ${support_sources} kernel_text.cpp)
target_include_directories(conformance_support PUBLIC .)
target_compile_options(conformance_support PUBLIC -O0)
target_link_libraries(conformance_support
                      PUBLIC reprise_headers ur_loader GTest::gtest Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(conformance_support PRIVATE support/fixture.hpp)

# Only the vendors' headers: their libraries are opened at run time.
if(OpenCL_FOUND)
  target_sources(conformance_support PRIVATE support/vendor_opencl.cpp)
  target_include_directories(conformance_support SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  set_property(SOURCE support/vendor.cpp APPEND PROPERTY COMPILE_DEFINITIONS CONFORMANCE_OPENCL)
endif()
if(CUDAToolkit_FOUND)
  target_sources(conformance_support PRIVATE support/vendor_cuda.cpp)
  target_include_directories(conformance_support SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_property(SOURCE support/vendor.cpp APPEND PROPERTY COMPILE_DEFINITIONS CONFORMANCE_CUDA)
endif()
if(HIP_INCLUDE_DIR)
  target_sources(conformance_support PRIVATE support/vendor_hip.cpp)
  target_link_libraries(conformance_support PRIVATE hip_headers)
  set_property(SOURCE support/vendor.cpp APPEND PROPERTY COMPILE_DEFINITIONS CONFORMANCE_HIP)
endif()
if(LEVEL_ZERO_INCLUDE_DIR)
  target_sources(conformance_support PRIVATE support/vendor_level_zero.cpp)
  target_link_libraries(conformance_support PRIVATE level_zero_headers)
  set_property(SOURCE support/vendor.cpp APPEND PROPERTY COMPILE_DEFINITIONS CONFORMANCE_LEVEL_ZERO)
endif()
include("${PROJECT_SOURCE_DIR}/cmake/spirv.cmake")
if(EXISTS "${REPRISE_SPIRV_TOOLS}/llvm-spirv")
  set(spirv "${CMAKE_CURRENT_BINARY_DIR}/kernels.spv")
  reprise_add_spirv("${spirv}" kernels/opencl.cl OPTIONS -O2 -DTO_SPIRV
                    TRANSLATOR --spirv-max-version=1.2 DEPENDS kernels/kernels.inc)
  set_source_files_properties(support/kernel_spirv.cpp PROPERTIES OBJECT_DEPENDS "${spirv}"
                              COMPILE_DEFINITIONS "SPIRV_PATH=\"${spirv}\""
                              SKIP_PRECOMPILE_HEADERS ON)
endif()

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
file(GLOB runner_sources CONFIGURE_DEPENDS runner/*.cpp)

# The generator leaves unchanged files alone, so a stamp records that it has run.
set(suite_tool "${CMAKE_CURRENT_SOURCE_DIR}/tools/suite.py")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(GLOB generator_inputs CONFIGURE_DEPENDS tools/*.py "${PROJECT_SOURCE_DIR}/scripts/spec/*.toml"
     "${PROJECT_SOURCE_DIR}/scripts/generator/*.py" "${PROJECT_SOURCE_DIR}/source/api/*.cpp"
     "${PROJECT_SOURCE_DIR}/source/api/*/*.cpp")
add_custom_command(
  OUTPUT "${generated}/stamp"
  BYPRODUCTS "${generated}/rules.cpp" "${generated}/bad_arguments.inc" "${generated}/wrappers.cpp"
             "${generated}/wrappers.txt" "${generated}/lacking.inc"
  COMMAND Python3::Interpreter -B "${suite_tool}" generate "${generated}"
  COMMAND "${CMAKE_COMMAND}" -E touch "${generated}/stamp"
  DEPENDS ${generator_inputs} ${test_sources} rules.toml
  COMMENT "Generating the conformance suite's tables"
  VERBATIM)
add_custom_target(conformance_generated DEPENDS "${generated}/stamp")
add_dependencies(conformance_support conformance_generated)
target_include_directories(conformance_support PRIVATE "${generated}")

add_executable(ur-conformance ${test_sources} ${runner_sources} "${generated}/rules.cpp"
                              "${generated}/wrappers.cpp")
add_dependencies(ur-conformance conformance_generated)
target_include_directories(ur-conformance PRIVATE "${generated}")
target_link_libraries(ur-conformance PRIVATE conformance_support reprise_abi
                                             nlohmann_json::nlohmann_json)
# An RPATH outranks LD_LIBRARY_PATH, where a oneAPI environment puts the stock loader.
target_link_options(ur-conformance PRIVATE LINKER:--disable-new-dtags
                    "LINKER:@${generated}/wrappers.txt")
target_precompile_headers(ur-conformance PRIVATE support/fixture.hpp)

if(REPRISE_INSTALL)
  reprise_install_tool(ur-conformance reprise-conformance)
  install(FILES ${kernel_files} DESTINATION share/reprise/kernels)
endif()
if(REPRISE_BUILD_TESTS)
  include(runs.cmake)
endif()
