# What clients use: the target Reprise::Reprise, the install rules, and the CPack packages.
#
# Stock Unified Runtime has files of the same names, so ours go in folders of their own:
#
#   lib/reprise/{bin,lib}   as in a build folder, so that the same relative paths hold
#   include/reprise
#   bin                     links, each with "reprise" in its name

add_library(reprise_client INTERFACE)
add_library(Reprise::Reprise ALIAS reprise_client)
set_target_properties(reprise_client PROPERTIES EXPORT_NAME Reprise)
target_link_libraries(reprise_client INTERFACE ur_loader)
# An RPATH outranks LD_LIBRARY_PATH, where a oneAPI environment puts the stock loader.
target_link_options(reprise_client INTERFACE LINKER:--disable-new-dtags)

set(reprise_adapters "")
foreach(backend IN LISTS REPRISE_BACKENDS)
  if(TARGET ur_adapter_${backend})
    list(APPEND reprise_adapters ur_adapter_${backend})
    add_dependencies(reprise_client ur_adapter_${backend})
  endif()
endforeach()

if(NOT REPRISE_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)

# reprise_install_tool(TARGET LINK_NAME)
function(reprise_install_tool target link)
  # CMake pads any other build path with an empty entry, which stands for the working directory.
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib"
                                             BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} RUNTIME DESTINATION lib/reprise/bin)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/package")
  file(CREATE_LINK "../lib/reprise/bin/${target}" "${PROJECT_BINARY_DIR}/package/${link}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/package/${link}" DESTINATION bin)
endfunction()

install(TARGETS reprise_client reprise_headers ur_loader EXPORT Reprise
        LIBRARY DESTINATION lib/reprise/lib)
if(reprise_adapters)
  install(TARGETS ${reprise_adapters} LIBRARY DESTINATION lib/reprise/lib NAMELINK_SKIP)
endif()
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" DESTINATION include/reprise)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/CHANGELOG.md"
              "${PROJECT_SOURCE_DIR}/LICENSE"
        DESTINATION share/doc/reprise)
# The pages link to the examples.
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_SOURCE_DIR}/examples"
        DESTINATION share/doc/reprise USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

if(TARGET reprise-run)
  reprise_install_tool(reprise-run reprise-run)
  install(TARGETS reprise_auditor LIBRARY DESTINATION lib/reprise/lib)
  install(FILES "$<TARGET_FILE_DIR:ur_loader>/libreprise_loader.so" DESTINATION lib/reprise/lib)
endif()
if(TARGET urinfo)
  reprise_install_tool(urinfo reprise-urinfo)
  reprise_install_tool(reprise-compile reprise-compile)
endif()

# The core, for adapters outside this tree. Its C++ interface may change with any release.
if(TARGET reprise_core)
  add_library(reprise_core_archive STATIC $<TARGET_OBJECTS:reprise_abi>
                                          $<TARGET_OBJECTS:reprise_base>
                                          $<TARGET_OBJECTS:reprise_ir_effects>
                                          $<TARGET_OBJECTS:reprise_ir_program>
                                          $<TARGET_OBJECTS:reprise_ir_kernel>
                                          $<TARGET_OBJECTS:reprise_ir_spirv>
                                          $<TARGET_OBJECTS:reprise_own_runtime>)
  target_link_libraries(reprise_core_archive PRIVATE reprise_core)
  set_target_properties(reprise_core_archive PROPERTIES OUTPUT_NAME reprise_core
                                                        LINKER_LANGUAGE CXX)
  install(TARGETS reprise_core_archive ARCHIVE DESTINATION lib/reprise/lib)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/source/base" "${PROJECT_SOURCE_DIR}/source/hal"
                    "${PROJECT_SOURCE_DIR}/source/runtime"
          DESTINATION include/reprise/internal FILES_MATCHING PATTERN *.hpp)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/source/ir/program"
          DESTINATION include/reprise/internal/ir FILES_MATCHING PATTERN *.hpp)
  install(FILES "${REPRISE_GENERATED_DIR}/names.hpp" DESTINATION include/reprise/internal/generated)
  write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/RepriseCoreConfigVersion.cmake"
                                   COMPATIBILITY ExactVersion)
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/RepriseCoreConfig.cmake"
                "${PROJECT_BINARY_DIR}/package/RepriseCoreConfigVersion.cmake"
                "${PROJECT_SOURCE_DIR}/source/adapters/exports.map"
          DESTINATION lib/cmake/RepriseCore)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/examples/adapter" DESTINATION share/reprise/examples)
endif()

install(EXPORT Reprise NAMESPACE Reprise:: FILE RepriseConfig.cmake DESTINATION lib/cmake/Reprise)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/RepriseConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/RepriseConfigVersion.cmake"
        DESTINATION lib/cmake/Reprise)
configure_file("${CMAKE_CURRENT_LIST_DIR}/reprise.pc.in" package/reprise.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/reprise.pc" DESTINATION lib/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_NAME reprise)
  set(CPACK_PACKAGE_CONTACT "The Reprise project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
  set(CPACK_PACKAGE_DESCRIPTION
      "An independent runtime with the ABI of Unified Runtime in each current DPC++.
reprise-run PROGRAM runs a DPC++ program on it.")
  set(CPACK_PACKAGE_FILE_NAME "reprise-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd")
  # A source package would take in build/ and .deps/; git archive makes one.
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
