// The headers compile after windows.h, with its `min` and `max` macros.

// MinGW's standard library turns those macros off and cannot bear them, so it comes first, and they
// are then defined as they are under MSVC.
#include <bits/stdc++.h>
#include <windows.h>

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))

#include <superpix.hpp>
