# A script: copies the library's own member of ARCHIVE to OBJECT, unless that is the same already.

set(folder "${OBJECT}.members")
file(REMOVE_RECURSE "${folder}")
file(ARCHIVE_EXTRACT INPUT "${ARCHIVE}" DESTINATION "${folder}" PATTERNS "superpix*.o")
file(GLOB members "${folder}/*")
list(LENGTH members count)
if(NOT count EQUAL 1)
  message(FATAL_ERROR "${ARCHIVE} has ${count} superpix objects. Is link-time optimisation off?")
endif()
file(COPY_FILE "${members}" "${OBJECT}" ONLY_IF_DIFFERENT)
file(REMOVE_RECURSE "${folder}")
