# Finds Cargo, and turns the options into its arguments.

find_program(SUPERPIX_CARGO cargo PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin"
  NO_CMAKE_FIND_ROOT_PATH DOC "Rust's build tool")
if(NOT SUPERPIX_CARGO)
  message(FATAL_ERROR "Building superpix needs Rust. Put cargo on the PATH, or set SUPERPIX_CARGO.")
endif()

# Sets `result` to the arguments of `cmake -E env` that run a subcommand with the chosen features
# and those in ARGN.
function(superpix_cargo_command result subcommand)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  string(REPLACE "," ";" features "${SUPERPIX_FEATURES}")
  if(NOT SUPERPIX_MODEL)
    if("full" IN_LIST features)
      file(READ "${root}/Cargo.toml" manifest)
      string(REGEX MATCH "\nfull = \\[([^]]*)\\]" line "${manifest}")
      string(REGEX MATCHALL "[a-z0-9-]+" parts "${CMAKE_MATCH_1}")
      list(APPEND features ${parts})
    endif()
    list(REMOVE_ITEM features full model)
  endif()
  list(APPEND features capi ${ARGN})
  list(JOIN features "," features)

  # Cargo runs the rustc on the PATH, which need not be the one that came with it.
  cmake_path(GET SUPERPIX_CARGO PARENT_PATH tools)
  find_program(own_rustc rustc HINTS "${tools}" NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  find_program(usual_rustc rustc NO_CMAKE_SYSTEM_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  set(environment "")
  if(NOT own_rustc STREQUAL usual_rustc)
    set(environment "RUSTC=${own_rustc}")
  endif()
  set(${result} ${environment} "${SUPERPIX_CARGO}" ${subcommand} --locked
    --manifest-path "${root}/Cargo.toml" --target-dir "${SUPERPIX_CARGO_TARGET_DIR}"
    --no-default-features --features ${features} PARENT_SCOPE)
endfunction()
