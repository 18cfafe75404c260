# Link-time optimisation leaves the whole library in one object file. The rest of Cargo's archive
# is Rust's copy of memcpy and of the arithmetic routines, which would replace the program's own.
# So only that object is kept, and CMake archives or links it as it would any other.

# Adds the target superpix_cargo, and sets `result` to the object file that it makes. An empty
# triple stands for Cargo's own host.
function(superpix_rust_object result triple)
  superpix_cargo_command(cargo rustc panic-handler)
  set(profile capi)
  if(SUPERPIX_SMALL)
    set(profile capi-small)
  endif()
  if(triple)
    list(APPEND cargo --target ${triple})
  endif()
  if(SUPERPIX_BUILD_CORE)
    set(cargo RUSTC_BOOTSTRAP=1 ${cargo} -Zbuild-std=core)
  endif()
  if(CMAKE_OSX_DEPLOYMENT_TARGET AND IOS)
    list(PREPEND cargo IPHONEOS_DEPLOYMENT_TARGET=${CMAKE_OSX_DEPLOYMENT_TARGET})
  elseif(CMAKE_OSX_DEPLOYMENT_TARGET)
    list(PREPEND cargo MACOSX_DEPLOYMENT_TARGET=${CMAKE_OSX_DEPLOYMENT_TARGET})
  endif()

  cmake_path(APPEND SUPERPIX_CARGO_TARGET_DIR ${triple} ${profile} OUTPUT_VARIABLE output)
  set(object "${PROJECT_BINARY_DIR}/rust/superpix${CMAKE_C_OUTPUT_EXTENSION}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/rust")
  if(triple MATCHES "-msvc$")
    set(source "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/extract_object.rs")
    set(extractor "${PROJECT_BINARY_DIR}/rust/extract_object.exe")
    superpix_find_rustc(rustc)
    add_custom_command(OUTPUT "${extractor}"
      COMMAND "${rustc}" --edition 2024 "${source}" -o "${extractor}"
      DEPENDS "${source}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
    set(extract "${extractor}" "${output}/superpix.lib" "${object}")
  else()
    set(extractor "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ExtractObject.cmake")
    set(extract "${CMAKE_COMMAND}" "-DARCHIVE=${output}/libsuperpix.a" "-DOBJECT=${object}"
      -P "${extractor}")
  endif()

  # Cargo knows what is out of date, so this always runs. Make's job server does not reach it.
  add_custom_target(superpix_cargo
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS
      ${cargo} --lib --profile ${profile} --crate-type staticlib
    COMMAND ${extract}
    DEPENDS "${extractor}"
    BYPRODUCTS "${object}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  set_source_files_properties("${object}" PROPERTIES EXTERNAL_OBJECT ON GENERATED ON)
  set(${result} "${object}" PARENT_SCOPE)
endfunction()
