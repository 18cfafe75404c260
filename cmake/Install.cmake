# Installs the library with its CMake and pkg-config descriptions, which may be moved afterwards.
# A static and a shared build can be installed into one folder.

include(CMakePackageConfigHelpers)

if(BUILD_SHARED_LIBS)
  set(linkage Shared)
else()
  set(linkage Static)
endif()
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/superpix")
install(TARGETS superpix EXPORT superpix)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT TYPE DOC)
install(EXPORT superpix NAMESPACE superpix:: FILE superpix${linkage}.cmake
  DESTINATION "${package_folder}")
write_basic_package_version_file(superpixConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/superpixConfig.cmake "${PROJECT_BINARY_DIR}/superpixConfigVersion.cmake"
  DESTINATION "${package_folder}")

file(RELATIVE_PATH headers_from_pkgconfig
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(compile_flags "")
set(link_flags -lsuperpix)
if(BUILD_SHARED_LIBS)
  set(compile_flags -DSPX_SHARED)
  if(triple MATCHES "-msvc$")
    set(link_flags -lsuperpix.dll)
  endif()
elseif(system_libraries)
  string(APPEND link_flags " -l${system_libraries}")
endif()
configure_file(cmake/superpix.pc.in superpix.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/superpix.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_INSTALLED_DIRECTORIES "${PROJECT_SOURCE_DIR}/cmake/prebuilt" .)
  include(CPack)
endif()
