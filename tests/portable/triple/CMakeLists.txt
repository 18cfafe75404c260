# Fails unless the Rust target that is inferred from the toolchain is EXPECTED.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(triple C)

include(../../../cmake/RustTarget.cmake)
superpix_rust_target(triple)
if(NOT triple STREQUAL EXPECTED)
  message(FATAL_ERROR "Inferred `${triple}`, not `${EXPECTED}`.")
endif()
