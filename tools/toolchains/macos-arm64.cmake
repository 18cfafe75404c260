# macOS 11 and later. The C headers and the list of libSystem's symbols are from PyPI's `ziglang`.
include("${CMAKE_CURRENT_LIST_DIR}/common/StandIn.cmake")

set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 20)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_OSX_DEPLOYMENT_TARGET 11.0 CACHE STRING "")
set(CMAKE_OSX_SYSROOT "${stand_in}" CACHE PATH "")
set(CMAKE_C_COMPILER "${llvm}/clang")
set(CMAKE_C_COMPILER_TARGET arm64-apple-macos11)
set(CMAKE_INSTALL_NAME_TOOL "${llvm}/llvm-install-name-tool")
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -fuse-ld=lld)
set(CMAKE_USER_MAKE_RULES_OVERRIDE "${CMAKE_CURRENT_LIST_DIR}/common/AppleRpath.cmake")

if(make_stand_in)
  execute_process(COMMAND python3 -c "import ziglang; print(ziglang.__path__[0], end='')"
    OUTPUT_VARIABLE zig COMMAND_ERROR_IS_FATAL ANY)
  # LLVM 14 knows no `arm64e.x1`, and does not take `arm64e` for `arm64`.
  file(READ "${zig}/lib/libc/darwin/libSystem.tbd" symbols)
  string(REGEX REPLACE "arm64e(\\.x1)?-" "arm64-" symbols "${symbols}")
  file(WRITE "${stand_in}/usr/lib/libSystem.tbd" "${symbols}")
  file(CREATE_LINK libSystem.tbd "${stand_in}/usr/lib/libm.tbd" SYMBOLIC)
  file(CREATE_LINK "${zig}/lib/libc/include/any-darwin-any" "${stand_in}/usr/include" SYMBOLIC)
endif()
