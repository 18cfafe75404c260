# CMake asks the build machine whether macOS has @rpath, and without it gives the library a name that
# programs cannot find. This is read after that, where a toolchain file is read before.
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
