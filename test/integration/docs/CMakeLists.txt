include("${PROJECT_SOURCE_DIR}/cmake/test_drivers.cmake")

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
add_custom_command(
  OUTPUT README_1.inc
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/extract.py" .
  DEPENDS extract.py "${PROJECT_SOURCE_DIR}/README.md" ${pages}
  VERBATIM)
add_custom_target(docs_code DEPENDS README_1.inc)

foreach(source getting_started.c fragments.c header.cpp)
  cmake_path(GET source STEM program)
  add_executable(docs_${program} ${source})
  # Ninja must know that the blocks change, or it would need a second run to see it.
  set_source_files_properties(${source} PROPERTIES
                              OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/README_1.inc")
  target_include_directories(docs_${program} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(docs_${program} PRIVATE Reprise::Reprise)
  add_dependencies(docs_${program} docs_code)
  foreach(driver IN LISTS REPRISE_TEST_DRIVERS)
    add_test(NAME docs.${driver}.${program} COMMAND docs_${program})
    set_tests_properties(docs.${driver}.${program} PROPERTIES
                         ENVIRONMENT "${REPRISE_TEST_ENV_${driver}}" TIMEOUT 120)
  endforeach()
endforeach()

target_link_libraries(docs_header PRIVATE reprise_own_runtime)

set(answer "1 \\+ 2 \\+ \\.\\.\\. \\+ 100 = 5050")
foreach(driver IN LISTS REPRISE_TEST_DRIVERS)
  set_tests_properties(docs.${driver}.getting_started PROPERTIES PASS_REGULAR_EXPRESSION "^${answer}\n$")
endforeach()
if(TARGET reprise_sim_cuda AND TARGET ur_adapter_cuda)
  add_test(NAME docs.simulated_cuda.getting_started
           COMMAND ${REPRISE_SIMULATE_CUDA} $<TARGET_FILE:docs_getting_started>)
  set_tests_properties(docs.simulated_cuda.getting_started PROPERTIES
                       PASS_REGULAR_EXPRESSION "^${answer}\n$" TIMEOUT 120)
endif()

add_test(NAME docs.manual COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py")
add_test(NAME docs.reference_matches_the_spec
         COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/generate.py" reference --check
                 "${PROJECT_SOURCE_DIR}/docs/reference")
