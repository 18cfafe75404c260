# Installs the library with its CMake and pkg-config descriptions, which may be moved afterwards.

include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/superpix")
install(TARGETS superpix EXPORT superpix)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT TYPE DOC)
install(EXPORT superpix NAMESPACE superpix:: FILE superpixConfig.cmake
  DESTINATION "${package_folder}")
write_basic_package_version_file(superpixConfigVersion.cmake COMPATIBILITY ${compatibility})
install(FILES "${PROJECT_BINARY_DIR}/superpixConfigVersion.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH headers_from_pkgconfig
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(system_libraries "")
if(NOT BUILD_SHARED_LIBS AND NOT MSVC)
  set(system_libraries " -lm")
endif()
configure_file(cmake/superpix.pc.in superpix.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/superpix.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  include(CPack)
endif()
