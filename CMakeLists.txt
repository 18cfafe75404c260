cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Cargo.toml)
project(superpix VERSION ${version} DESCRIPTION "Superpixels and supervoxels" LANGUAGES C)

set(standalone OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  set(standalone ON)
endif()
option(SUPERPIX_EXAMPLES "Build the examples" ${standalone})
option(SUPERPIX_TESTS "Build the C and C++ tests" OFF)
option(SUPERPIX_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SUPERPIX_MODEL "Include the boundary model's weights" ON)
option(SUPERPIX_OPEN_WEIGHTS "Use the weights that learned from generated and CC0 data alone" OFF)
option(SUPERPIX_SMALL "Optimise for size rather than speed" OFF)
option(SUPERPIX_BUILD_CORE "Compile Rust's core from rust-src, for a target not installed" OFF)
set(SUPERPIX_FEATURES full CACHE STRING "The Cargo features, as a list; empty for `fast` alone")
set(SUPERPIX_RUST_TARGET "" CACHE STRING "Rust's target triple; inferred if empty")
set(SUPERPIX_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Cargo's build folder")

# The oldest release whose programs run unchanged against this one. tests/released holds its header.
set(abi_version 0.1)

include(GNUInstallDirs)
include(cmake/Cargo.cmake)
include(cmake/RustObject.cmake)
include(cmake/RustTarget.cmake)
include(cmake/WorkspaceSize.cmake)

superpix_rust_target(triple)
superpix_rust_object(object "${triple}")
add_library(superpix "${object}")
add_library(superpix::superpix ALIAS superpix)
add_dependencies(superpix superpix_cargo)
set_target_properties(superpix PROPERTIES
  LINKER_LANGUAGE C
  VERSION ${PROJECT_VERSION}
  SOVERSION ${abi_version}
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_include_directories(superpix INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
if(BUILD_SHARED_LIBS)
  target_compile_definitions(superpix INTERFACE SPX_SHARED)
endif()
# The condition is decided in the user's project, which may have no C++.
target_compile_features(superpix INTERFACE "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>")

set(system_libraries "")
if(triple MATCHES "-msvc$")
  # The import library would otherwise have the static library's name.
  set_target_properties(superpix PROPERTIES IMPORT_SUFFIX .dll.lib)
elseif(NOT triple STREQUAL "wasm32-unknown-unknown")
  set(system_libraries m)
endif()
target_link_libraries(superpix PRIVATE ${system_libraries})
# Xcode builds no target without a source. For MSVC, only a C object names the runtime to link.
if(XCODE OR triple MATCHES "-msvc$")
  target_sources(superpix PRIVATE cmake/empty.c)
endif()

if(SUPERPIX_INSTALL)
  include(cmake/Install.cmake)
endif()

if(SUPERPIX_EXAMPLES OR SUPERPIX_TESTS)
  enable_language(CXX)
  enable_testing()
  find_package(OpenCV QUIET COMPONENTS highgui imgcodecs imgproc videoio ximgproc)
  if(NOT OpenCV_FOUND)
    message(STATUS "No OpenCV with ximgproc, so its sample and test are left out")
  endif()
  if(NOT CMAKE_BUILD_TYPE AND NOT MSVC)
    add_compile_options(-O2)
  endif()
  # Windows finds a DLL beside the program.
  if(WIN32 AND NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  endif()
endif()
if(SUPERPIX_EXAMPLES)
  add_subdirectory(examples/c)
  add_subdirectory(examples/cpp)
  if(OpenCV_FOUND)
    add_subdirectory(examples/opencv)
  endif()
endif()
if(SUPERPIX_TESTS)
  add_subdirectory(tests/c)
  add_subdirectory(tests/cpp)
endif()
