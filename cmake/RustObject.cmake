# Link-time optimisation leaves the whole library in one object file. The rest of Cargo's archive
# is Rust's copy of memcpy and of the arithmetic routines, which would replace the program's own.
# So only that object is kept, and CMake archives or links it as it would any other.

include("${CMAKE_CURRENT_LIST_DIR}/RustTarget.cmake")

# Adds the target superpix_cargo, and sets `result` to the object file that it makes.
function(superpix_rust_object result)
  superpix_rust_target(triple)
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
  if(CMAKE_OSX_DEPLOYMENT_TARGET)
    list(PREPEND cargo MACOSX_DEPLOYMENT_TARGET=${CMAKE_OSX_DEPLOYMENT_TARGET})
  endif()

  set(name libsuperpix.a)
  if(MSVC)
    set(name superpix.lib)
  endif()
  cmake_path(APPEND SUPERPIX_CARGO_TARGET_DIR ${triple} ${profile} ${name} OUTPUT_VARIABLE archive)
  set(object "${PROJECT_BINARY_DIR}/rust/superpix${CMAKE_C_OUTPUT_EXTENSION}")

  # Cargo knows what is out of date, so this always runs. Make's job server does not reach it.
  add_custom_target(superpix_cargo
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS
      ${cargo} --lib --profile ${profile} --crate-type staticlib
    COMMAND "${CMAKE_COMMAND}" "-DARCHIVE=${archive}" "-DOBJECT=${object}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ExtractObject.cmake"
    BYPRODUCTS "${object}"
    USES_TERMINAL VERBATIM)
  set_source_files_properties("${object}" PROPERTIES EXTERNAL_OBJECT ON GENERATED ON)
  set(${result} "${object}" PARENT_SCOPE)
endfunction()
