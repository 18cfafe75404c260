# For the toolchains that link without their platform's SDK. The library imports so few functions
# that a stand-in for the C runtime serves. The real one is loaded when the program runs.

set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(stand_in "${CMAKE_BINARY_DIR}/stand-in")
# The library's imports, and the two of tests/portable/labels.c. Any other fails to link.
set(c_functions abort memcmp memcpy memmove memset exit puts)

execute_process(COMMAND clang -print-resource-dir OUTPUT_VARIABLE resources
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "/lib/clang/.*" /bin llvm "${resources}")

# CMake reads a toolchain file many times, but only the first configuration makes the stand-in.
get_property(trying GLOBAL PROPERTY IN_TRY_COMPILE)
if(trying OR EXISTS "${CMAKE_BINARY_DIR}/cmake_install.cmake")
  set(make_stand_in OFF)
else()
  set(make_stand_in ON)
  file(MAKE_DIRECTORY "${stand_in}")
endif()

# Runs one of LLVM's tools in the stand-in's folder.
function(run_llvm tool)
  execute_process(COMMAND "${llvm}/${tool}" ${ARGN} WORKING_DIRECTORY "${stand_in}"
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()
