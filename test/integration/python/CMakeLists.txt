# The package as the wheel lays it out, from this build's libraries. scripts/test-wheel uses pip.
include("${PROJECT_SOURCE_DIR}/cmake/test_drivers.cmake")

if(NOT TARGET _core)
  return()
endif()

set(site "${PROJECT_BINARY_DIR}/site-packages")
add_test(NAME python.lay_out COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}"
                                     --component wheel --prefix "${site}")
set_tests_properties(python.lay_out PROPERTIES FIXTURES_SETUP python_package)

# add_python_test(NAME ENVIRONMENT LAUNCHER MODULE...)
function(add_python_test name environment launcher)
  add_test(NAME python.${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND ${launcher} "${REPRISE_DEPS_DIR}/venv/bin/python" -B -m unittest ${ARGN})
  set_tests_properties(python.${name} PROPERTIES ENVIRONMENT "PYTHONPATH=${site};${environment}"
                       FIXTURES_REQUIRED python_package TIMEOUT 300)
endfunction()

set(on_each_device arrays_test buffers_test kernels_test lifetimes_test)
# NumPy loads the system's C++ library.
set(REPRISE_TEST_ENV_intel ${REPRISE_TEST_ENV_intel_cxx})
foreach(driver IN LISTS REPRISE_TEST_DRIVERS)
  add_python_test(${driver} "${REPRISE_TEST_ENV_${driver}}" "" ${on_each_device})
endforeach()
foreach(backend cuda hip level_zero)
  string(TOUPPER ${backend} upper)
  if(TARGET reprise_sim_${backend} AND TARGET ur_adapter_${backend})
    add_python_test(simulated_${backend} "" "${REPRISE_SIMULATE_${upper}};--seed;3" ${on_each_device})
  endif()
endforeach()
if(pocl3 IN_LIST REPRISE_TEST_DRIVERS)
  add_python_test(package "${REPRISE_TEST_ENV_pocl3}" "" package_test signatures_test)
endif()
