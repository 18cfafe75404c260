# superpix_workspace_size(<target> <NAME> WIDTH <n> HEIGHT <n> FORMAT <name> COUNT <n>
#                         [METHOD <name>] [COMPACTNESS <x>] [THREADS <n>] [MASK])
#
# Gives the target a header, <name>.h, that defines <NAME> as what spx_workspace_size returns.
# That is the same on every target, so it is asked of a build for the host.
function(superpix_workspace_size target name)
  string(TOLOWER ${name} stem)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_generated")
  file(MAKE_DIRECTORY "${folder}")
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  superpix_cargo_command(cargo run std)
  add_custom_target(${target}_${stem}
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS
      ${cargo} --profile unoptimised --bin workspace-size -- "${folder}/${stem}.h" ${name} ${ARGN}
    BYPRODUCTS "${folder}/${stem}.h"
    WORKING_DIRECTORY "${root}"
    USES_TERMINAL VERBATIM)
  add_dependencies(${target} ${target}_${stem})
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
