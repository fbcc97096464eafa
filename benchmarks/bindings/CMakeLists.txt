if(NOT TARGET _core OR NOT TARGET bench_client)
  return()
endif()

reprise_add_spirv("${CMAKE_CURRENT_BINARY_DIR}/add.spv" add.cl OPTIONS -O2)
# from_python.py loads it beside the Python package, whose loader it shares.
add_library(bench_bindings MODULE loops.cpp add.spv)
target_link_libraries(bench_bindings PRIVATE reprise_headers reprise_python_loader reprise_own_runtime)
add_dependencies(bench_bindings reprise_wheel)
