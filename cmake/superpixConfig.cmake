# Defines superpix::superpix. Where both libraries are installed it is the static one, unless
# SUPERPIX_SHARED is on.

if(NOT TARGET superpix::superpix)
  if(SUPERPIX_SHARED OR NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/superpixStatic.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/superpixShared.cmake" OPTIONAL)
  else()
    include("${CMAKE_CURRENT_LIST_DIR}/superpixStatic.cmake")
  endif()
endif()
if(NOT TARGET superpix::superpix)
  set(superpix_FOUND FALSE)
  set(superpix_NOT_FOUND_MESSAGE "SUPERPIX_SHARED is on, but only the static library is installed.")
endif()
