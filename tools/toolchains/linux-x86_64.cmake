# The build machine itself.
set(CMAKE_C_COMPILER x86_64-linux-gnu-gcc)
