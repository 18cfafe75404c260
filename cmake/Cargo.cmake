# Finds Cargo, checks its version, and turns the options into its arguments. Rust's tools must run in
# the source folder, from which they look for `.cargo/config.toml` and rustup's choice of toolchain.

find_program(SUPERPIX_CARGO cargo PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin"
  NO_CMAKE_FIND_ROOT_PATH DOC "Rust's build tool")
if(NOT SUPERPIX_CARGO)
  message(FATAL_ERROR "Building superpix needs Rust. Put cargo on the PATH, or set SUPERPIX_CARGO. "
    "The release archives need no Rust; see docs/cmake.md.")
endif()

# Sets `result` to the compiler that came with Cargo.
function(superpix_find_rustc result)
  cmake_path(GET SUPERPIX_CARGO PARENT_PATH tools)
  find_program(superpix_rustc rustc HINTS "${tools}" NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH
    NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  set(${result} "${superpix_rustc}" PARENT_SCOPE)
endfunction()

function(superpix_check_rust_version)
  file(STRINGS "${PROJECT_SOURCE_DIR}/Cargo.toml" line REGEX "^rust-version = " LIMIT_COUNT 1)
  string(REGEX MATCH "[0-9.]+" needed "${line}")
  superpix_find_rustc(rustc)
  execute_process(COMMAND "${rustc}" --version WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE line COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "[0-9.]+" found "${line}")
  if(found VERSION_LESS needed)
    message(FATAL_ERROR "superpix needs Rust ${needed} or later, but ${rustc} is ${found}. "
      "Run `rustup update`, set SUPERPIX_CARGO, or use a release archive, which needs no Rust.")
  endif()
endfunction()
superpix_check_rust_version()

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
  if(SUPERPIX_OPEN_WEIGHTS)
    list(APPEND features open-weights)
  endif()
  list(APPEND features capi ${ARGN})
  list(JOIN features "," features)

  # Cargo runs the rustc on the PATH, which need not be the one that came with it.
  superpix_find_rustc(own_rustc)
  find_program(usual_rustc rustc NO_CMAKE_SYSTEM_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  set(environment "")
  if(NOT own_rustc STREQUAL usual_rustc)
    set(environment "RUSTC=${own_rustc}")
  endif()
  set(${result} ${environment} "${SUPERPIX_CARGO}" ${subcommand} --locked
    --manifest-path "${root}/Cargo.toml" --target-dir "${SUPERPIX_CARGO_TARGET_DIR}"
    --no-default-features --features ${features} PARENT_SCOPE)
endfunction()
