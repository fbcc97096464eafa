# What the compiler of command buffers joins, and what it must not.
include("${PROJECT_SOURCE_DIR}/cmake/spirv.cmake")
include("${PROJECT_SOURCE_DIR}/cmake/test_drivers.cmake")

if(NOT intel IN_LIST REPRISE_TEST_DRIVERS OR NOT TARGET opencl_test_layer
   OR NOT EXISTS "${REPRISE_SPIRV_TOOLS}/llvm-spirv")
  message(STATUS "compiler-tests is left out: it needs DPC++, and the OpenCL adapter's tests")
  return()
endif()

set(extensions +SPV_INTEL_fp_fast_math_mode +SPV_INTEL_subgroups +SPV_EXT_shader_atomic_float_add)
list(JOIN extensions "," extensions)
set(options_of_finite -cl-finite-math-only)
set(options_of_floats -fno-signed-zeros)
set(options_of_orders -ffp-model=fast -Wno-overriding-option -fno-slp-vectorize)
# A loop keeps its test at the top, as it does in SYCL.
set(options_of_strides -mllvm -rotation-max-header-size=0)
set(modules "")
foreach(name caller finite floats groups integers library orders refused single strides tiles)
  reprise_add_spirv(${name}.spv kernels/${name}.cl TRANSLATOR --spirv-ext=${extensions}
                    OPTIONS -cl-std=CL2.0 -O2 -ffp-model=precise ${options_of_${name}})
  list(APPEND modules "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(compiler-tests ${sources} ${modules})
target_link_libraries(compiler-tests PRIVATE conformance_support opencl_test_layer
                                             reprise_own_runtime)
target_compile_definitions(compiler-tests PRIVATE MODULES_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
target_precompile_headers(compiler-tests PRIVATE ../../conformance/support/fixture.hpp)

set(layer "OPENCL_LAYERS=$<TARGET_FILE:opencl_test_layer>")
reprise_add_driver_test(compiler.joins.intel compiler-tests intel "-Eager.*:Indirect.*:Reported.*"
                        REPRISE_COMPILE=auto REPRISE_LOWERING=auto ${layer})
reprise_add_driver_test(compiler.joins.intel.eager compiler-tests intel "Eager.*"
                        REPRISE_COMPILE=wait REPRISE_REPEATS=always ${layer})
reprise_add_driver_test(compiler.joins.intel.native compiler-tests intel "Lowering.*:Updates.*"
                        REPRISE_COMPILE=auto REPRISE_LOWERING=native ${layer})
reprise_add_driver_test(compiler.joins.intel.apart compiler-tests intel "Indirect.*:Reported.*"
                        REPRISE_COMPILE=auto REPRISE_TEST_NO_SYSTEM_SVM=1 REPRISE_REPORT=on ${layer})
