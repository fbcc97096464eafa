# The Python package. `cmake --install BUILD --component wheel` lays it out whole, as pip does.
if(NOT SKBUILD)
  set(Python_EXECUTABLE "${REPRISE_DEPS_DIR}/venv/bin/python")
  if(NOT EXISTS "${Python_EXECUTABLE}" OR NOT TARGET urinfo OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    message(STATUS "The Python package is left out: it needs the tools, no sanitizer, and the "
                   "packages that scripts/test installs")
    return()
  endif()
endif()
if(NOT TARGET urinfo OR NOT reprise_adapters)
  message(FATAL_ERROR "The wheel needs CLI11, and the headers of a backend; see docs/installing.md")
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The loader again, under a name that stock Unified Runtime does not have. So the package and dpnp
# can be imported in either order. Under reprise-run, the preloaded loader serves both.
add_library(reprise_python_loader SHARED $<TARGET_OBJECTS:ur_loader>)
foreach(property LINK_LIBRARIES LINK_OPTIONS)
  get_target_property(value ur_loader ${property})
  set_property(TARGET reprise_python_loader PROPERTY ${property} ${value})
endforeach()
set_target_properties(reprise_python_loader PROPERTIES LINKER_LANGUAGE CXX)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN reprise
                    binding/gate.cpp binding/module.cpp)
target_link_libraries(_core PRIVATE reprise_headers reprise_python_loader reprise_own_runtime)
target_compile_definitions(_core PRIVATE "REPRISE_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/lib" BUILD_WITH_INSTALL_RPATH ON)

# Other wheels put an ICD loader in the environment's lib, and NVRTC beside this package.
if(SKBUILD AND TARGET ur_adapter_opencl)
  set_target_properties(ur_adapter_opencl PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                        INSTALL_RPATH "$ORIGIN/../../../..")
endif()
if(SKBUILD AND TARGET ur_adapter_cuda)
  set_target_properties(ur_adapter_cuda PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH
    "$ORIGIN/../../nvidia/cu13/lib;$ORIGIN/../../nvidia/cuda_nvrtc/lib;$ORIGIN/../../nvidia/nvjitlink/lib")
endif()

add_custom_target(reprise_wheel)
add_dependencies(reprise_wheel _core reprise-run urinfo reprise-compile ${reprise_adapters})

set(wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(DIRECTORY reprise DESTINATION . ${wheel} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" DESTINATION reprise ${wheel})
install(TARGETS _core DESTINATION reprise ${wheel})
install(TARGETS reprise-run urinfo reprise-compile DESTINATION reprise/bin ${wheel})
install(TARGETS reprise_python_loader reprise_auditor DESTINATION reprise/lib ${wheel})
# A wheel holds no links, so each library is one file under the name that it is loaded by.
foreach(library ur_loader ${reprise_adapters})
  install(PROGRAMS $<TARGET_FILE:${library}> DESTINATION reprise/lib
          RENAME $<TARGET_SONAME_FILE_NAME:${library}> ${wheel})
endforeach()
install(PROGRAMS $<TARGET_FILE:ur_loader> DESTINATION reprise/lib RENAME libreprise_loader.so ${wheel})
