# scripts/test-mutants is too slow for CI. This keeps its list in step with the sources and the tests.
add_test(NAME compiler.mutants
         COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/test-mutants" --list-only)
