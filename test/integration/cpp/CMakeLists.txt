include("${PROJECT_SOURCE_DIR}/cmake/test_drivers.cmake")

add_executable(cpp-header-tests header_test.cpp)
target_link_libraries(cpp-header-tests PRIVATE Reprise::Reprise reprise_own_runtime GTest::gtest_main)
# The header must be quiet in a strict client.
target_compile_options(cpp-header-tests PRIVATE -O0 -Wmissing-field-initializers -Wconversion -Wshadow
                                                -Wpedantic -Werror)

foreach(driver IN LISTS REPRISE_TEST_DRIVERS)
  add_test(NAME cpp.${driver} COMMAND cpp-header-tests)
  set_tests_properties(cpp.${driver} PROPERTIES TIMEOUT 120 FAIL_REGULAR_EXPRESSION VALIDATION
                       ENVIRONMENT "${REPRISE_TEST_ENV_${driver}};UR_ENABLE_LAYERS=full_validation")
endforeach()
foreach(backend cuda hip level_zero)
  string(TOUPPER ${backend} upper)
  if(TARGET reprise_sim_${backend} AND TARGET ur_adapter_${backend})
    add_test(NAME cpp.simulated_${backend}
             COMMAND ${REPRISE_SIMULATE_${upper}} --seed 3 $<TARGET_FILE:cpp-header-tests>)
    set_tests_properties(cpp.simulated_${backend} PROPERTIES TIMEOUT 120)
  endif()
endforeach()
