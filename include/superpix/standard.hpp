// Stops a compiler that is not in C++17 mode, with one message. <superpix.h> works in any mode.
#ifndef SUPERPIX_STANDARD_HPP
#define SUPERPIX_STANDARD_HPP

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
// A missing file ends the compilation, where `#error` would go on to dozens of template errors.
#include "superpix needs C++17, so compile with -std=c++17 or later"
#endif

#endif
