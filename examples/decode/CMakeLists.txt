set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             kernels/opencl.cl kernels/cuda.cu kernels/kernels.inc)
file(READ kernels/opencl.cl opencl_dialect)
file(READ kernels/cuda.cu cuda_dialect)
file(READ kernels/kernels.inc kernels)
configure_file(kernels/text.cpp.in kernel_text.cpp @ONLY)

add_library(decode_kernels STATIC kernel_text.cpp)
target_include_directories(decode_kernels PUBLIC .)

add_library(decode_engine STATIC decoder.cpp eager_runner.cpp launches.cpp model.cpp
                                 replay_runner.cpp session.cpp tuning.cpp)
target_link_libraries(decode_engine PUBLIC decode_kernels Reprise::Reprise fmt::fmt)

find_package(CLI11 QUIET)
if(NOT CLI11_FOUND)
  message(STATUS "The decode example is left out: it needs CLI11")
  return()
endif()

add_executable(decode checkpoint.cpp main.cpp)
target_link_libraries(decode PRIVATE decode_engine CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing in these two files is hot, and optimizing their template libraries takes long.
target_compile_options(decode PRIVATE -O0)
