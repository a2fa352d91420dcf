# These tests need the --wrap of the linkers on Linux.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# add_robust_test(NAME WRAPPED_FUNCTIONS SOURCE...)
function(add_robust_test name wrapped)
  unknot_add_test(robust_${name} test_${name}.c faults.c ${ARGN})
  foreach(function malloc calloc realloc strdup realpath free ${wrapped})
    target_link_options(robust_${name} PRIVATE "LINKER:--wrap=${function}")
  endforeach()
endfunction()

add_robust_test(prefixes "" commands.c)
add_robust_test(failures "" commands.c)
add_robust_test(cli_failures "uk_host_read;uk_host_write;uk_host_sync" ${UNKNOT_CLI_SOURCES})
