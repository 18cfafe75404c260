# Android 5 and later.
include("${CMAKE_CURRENT_LIST_DIR}/common/StandIn.cmake")

set(CMAKE_SYSTEM_NAME Android)
set(CMAKE_SYSTEM_VERSION 1) # This keeps CMake from looking for the NDK.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER "${llvm}/clang")
set(CMAKE_C_COMPILER_TARGET aarch64-linux-android21)
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON)
set(linker_flags -fuse-ld=lld -nostdlib -Wl,--no-undefined,-z,max-page-size=16384)
list(JOIN linker_flags " " CMAKE_SHARED_LINKER_FLAGS_INIT)
string(APPEND CMAKE_SHARED_LINKER_FLAGS_INIT " -L\"${stand_in}\" -lc")

if(make_stand_in)
  list(TRANSFORM c_functions REPLACE ".+" "void \\0(void) {}\n" OUTPUT_VARIABLE definitions)
  file(WRITE "${stand_in}/c.c" ${definitions})
  file(WRITE "${stand_in}/m.c" "")
  foreach(name c m)
    run_llvm(clang --target=${CMAKE_C_COMPILER_TARGET} -w -shared ${linker_flags} ${name}.c
      -Wl,-soname,lib${name}.so -o lib${name}.so)
  endforeach()
endif()
