# The core on a null backend: no driver, and a second or two to run.
add_library(core_archive STATIC)
target_link_libraries(core_archive PUBLIC reprise_internals reprise_ir_source PRIVATE reprise_core)
file(GLOB_RECURSE tests CONFIGURE_DEPENDS *.cpp)
list(FILTER tests EXCLUDE REGEX "khronos_test")

add_executable(unit-tests ${tests})
target_link_libraries(unit-tests PRIVATE core_archive GTest::gmock_main)
target_compile_options(unit-tests PRIVATE -O0)
add_test(NAME unit.core COMMAND unit-tests --gtest_brief=1)

# The same under AddressSanitizer and UndefinedBehaviorSanitizer. The archive has what the tests of
# these folders do not reach.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  reprise_sources_in(core base graph runtime/memory runtime/program runtime/queue runtime/repeats runtime/sync)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=undefined)
  add_executable(unit-tests-sanitized ${tests} ${core})
  target_link_libraries(unit-tests-sanitized PRIVATE core_archive GTest::gmock_main nlohmann_json::nlohmann_json)
  target_compile_options(unit-tests-sanitized PRIVATE -O0 -g1 ${sanitize})
  target_link_options(unit-tests-sanitized PRIVATE ${sanitize})
  add_test(NAME unit.sanitized COMMAND unit-tests-sanitized --gtest_brief=1)
endif()

# One program for each revision of the Khronos headers that is installed.
function(add_khronos_test name headers)
  if(NOT EXISTS "${headers}/CL/cl_ext.h")
    message(STATUS "unit.khronos.${name} is left out: ${headers}/CL/cl_ext.h is absent")
    return()
  endif()
  add_executable(khronos-${name}-test khronos_test.cpp)
  target_include_directories(khronos-${name}-test PRIVATE "${PROJECT_SOURCE_DIR}/source")
  target_include_directories(khronos-${name}-test SYSTEM PRIVATE "${headers}")
  target_compile_options(khronos-${name}-test PRIVATE -O0)
  target_link_libraries(khronos-${name}-test PRIVATE GTest::gtest_main)
  add_test(NAME unit.khronos.${name} COMMAND khronos-${name}-test --gtest_brief=1)
endfunction()

add_khronos_test(system "${OpenCL_INCLUDE_DIR}")
add_khronos_test(dpcpp "${REPRISE_DEPS_DIR}/dpcpp/include")
