# Reads and edits CUDA programs as text and bytes. It needs no CUDA header.
find_package(PkgConfig REQUIRED)
pkg_check_modules(decompressors REQUIRED liblz4 libzstd)
# Archives, so that the adapter forces no library on the process.
find_library(LZ4_ARCHIVE liblz4.a HINTS ${decompressors_LIBRARY_DIRS} REQUIRED)
find_library(ZSTD_ARCHIVE libzstd.a HINTS ${decompressors_LIBRARY_DIRS} REQUIRED)

add_library(reprise_ptx STATIC
  body.cpp call_graph.cpp dependent_launch.cpp image.cpp lexer.cpp module.cpp outline.cpp
  target.cpp vocabulary.cpp)
target_include_directories(reprise_ptx PUBLIC "${PROJECT_SOURCE_DIR}/source")
target_include_directories(reprise_ptx SYSTEM PRIVATE ${decompressors_INCLUDE_DIRS})
target_link_libraries(reprise_ptx PRIVATE fmt::fmt "${LZ4_ARCHIVE}" "${ZSTD_ARCHIVE}")
