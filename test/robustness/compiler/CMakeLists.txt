# Random programs for the compiler of command buffers. docs/hardening.md has the method.
include("${PROJECT_SOURCE_DIR}/cmake/test_drivers.cmake")

set(dpcpp "${REPRISE_DEPS_DIR}/dpcpp")
if(NOT EXISTS "${dpcpp}/bin/icpx")
  message(STATUS "ur-compiler-programs is left out: it needs DPC++ in ${dpcpp}")
  return()
endif()

set(cuda12 "${REPRISE_DEPS_DIR}/cuda12")
if(TARGET ur_adapter_cuda AND EXISTS "${cuda12}/bin/ptxas")
  set(has_cuda ON)
else()
  message(STATUS "ur-compiler-programs has no kernels for CUDA: they need its toolkit, and ${cuda12}")
endif()

add_subdirectory(kernels)
add_executable(ur-compiler-programs device.cpp layout.cpp main.cpp player.cpp recording.cpp
               reference.cpp repeater.cpp programs/catalog.cpp programs/family.cpp programs/footprints.cpp
               programs/program.cpp programs/theme.cpp programs/updates.cpp)
add_dependencies(ur-compiler-programs compiler_programs_kernels)
target_compile_options(ur-compiler-programs PRIVATE -O1)
target_link_libraries(ur-compiler-programs
                      PRIVATE reprise_headers ur_loader reprise_own_runtime fmt::fmt Threads::Threads)
target_compile_definitions(ur-compiler-programs PRIVATE HAS_CUDA=$<BOOL:${has_cuda}>)
set_source_files_properties(programs/catalog.cpp PROPERTIES OBJECT_DEPENDS "${kernel_files}"
                            COMPILE_DEFINITIONS "KERNELS_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}/kernels\""
                            SKIP_PRECOMPILE_HEADERS ON)

# add_compiler_test(NAME DRIVER LOWERING OPTION...)
function(add_compiler_test name driver lowering)
  set(environment REPRISE_LOWERING=${lowering})
  if(driver STREQUAL "level_zero")
    set(launcher ${REPRISE_SIMULATE_LEVEL_ZERO} --devices 1 --seed 3)
  elseif(driver MATCHES "^cuda_(.+)")
    set(launcher ${REPRISE_SIMULATE_CUDA} --devices 1 --seed 3 --compute-capability ${CMAKE_MATCH_1})
  else()
    list(APPEND environment ${REPRISE_TEST_ENV_${driver}})
  endif()
  # On Intel's CPU driver the compiler must be on by default.
  if(NOT driver STREQUAL "intel")
    list(APPEND environment REPRISE_COMPILE=on)
  endif()
  add_test(NAME compiler.${name} COMMAND ${launcher} $<TARGET_FILE:ur-compiler-programs> ${ARGN})
  set_tests_properties(compiler.${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()

if(intel IN_LIST REPRISE_TEST_DRIVERS)
  add_compiler_test(random.intel intel auto --programs 600 --family-size 10)
  # Families in which the driver reorders operations whose results a trial could miss.
  foreach(family 2073 2080 2144 2258 3265 6841 6845 6880 7004 11967)
    add_compiler_test(random.intel.${family} intel auto --programs 50 --seed ${family}000 --any-joins)
  endforeach()
endif()
if(pocl7 IN_LIST REPRISE_TEST_DRIVERS)
  add_compiler_test(random.pocl7 pocl7 auto --programs 48 --family-size 4)
endif()
if(TARGET reprise_sim_level_zero AND TARGET ur_adapter_level_zero)
  foreach(lowering replay native)
    add_compiler_test(random.level_zero.${lowering} level_zero ${lowering} --programs 60 --family-size 6)
  endforeach()
endif()

# add_repeats_test(NAME DRIVER SETTINGS OPTION...)
function(add_repeats_test name driver settings)
  add_compiler_test(repeats.${name} ${driver} auto --repeats 2 ${ARGN})
  set_property(TEST compiler.repeats.${name} APPEND PROPERTY ENVIRONMENT ${settings})
endfunction()

if(intel IN_LIST REPRISE_TEST_DRIVERS)
  add_repeats_test(intel intel REPRISE_REPEATS=auto --programs 400 --family-size 40)
  add_repeats_test(intel.off intel REPRISE_REPEATS=off --programs 80 --family-size 40)
  add_repeats_test(intel.joined intel "REPRISE_REPEATS=always;REPRISE_COMPILE=wait"
                   --programs 60 --family-size 6)
endif()
if(pocl7 IN_LIST REPRISE_TEST_DRIVERS)
  add_repeats_test(pocl7 pocl7 REPRISE_REPEATS=always --programs 24 --family-size 8)
endif()
if(TARGET reprise_sim_level_zero AND TARGET ur_adapter_level_zero)
  add_repeats_test(level_zero level_zero REPRISE_REPEATS=always --programs 40 --family-size 10)
endif()

if(NOT has_cuda OR NOT TARGET reprise_sim_cuda)
  return()
endif()
# The interpreter is slow, and a trial may run a kernel hundreds of times.
set(small --programs 150 --family-size 5 --most-items 300)
set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
add_compiler_test(random.cuda.native cuda_9.0 native ${small} --modules "${modules}")
add_compiler_test(random.cuda.replay cuda_9.0 replay ${small} --seed 100000)
add_compiler_test(random.cuda.dependent cuda_9.0 native ${small} --seed 500000)
set_property(TEST compiler.random.cuda.dependent APPEND PROPERTY ENVIRONMENT
             REPRISE_CUDA_DEPENDENT_LAUNCH=on)
add_compiler_test(random.cuda.7.5 cuda_7.5 native ${small} --seed 300000 --modules "${modules}")
add_compiler_test(random.cuda.large cuda_9.0 native --programs 24 --family-size 3 --seed 400000
                  --most-items 6000 --any-joins)
add_repeats_test(cuda cuda_8.0 "REPRISE_REPEATS=always;REPRISE_COMPILE=wait"
                 --programs 60 --family-size 6 --most-items 300)

add_test(NAME compiler.random.cuda.no_modules COMMAND "${CMAKE_COMMAND}" -E rm -rf "${modules}")
add_test(NAME compiler.random.cuda.assemble
         COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/assemble.py" --most 30 "${modules}"
                 "${cuda12}/bin/ptxas" "${CUDAToolkit_BIN_DIR}/ptxas")
set_tests_properties(compiler.random.cuda.no_modules PROPERTIES FIXTURES_SETUP no_modules)
set_tests_properties(compiler.random.cuda.native compiler.random.cuda.7.5 PROPERTIES
                     FIXTURES_REQUIRED no_modules FIXTURES_SETUP joined_modules)
set_tests_properties(compiler.random.cuda.assemble PROPERTIES FIXTURES_REQUIRED joined_modules)
