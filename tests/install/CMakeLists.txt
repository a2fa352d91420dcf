# A sanitized library cannot be linked by a plain program.
if(NOT UNKNOT_SANITIZE)
  unknot_add_command_test(install_prefix NEEDS unknot unknot_shared manual
                          COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}")
endif()

unknot_add_test(install_results test_results.c)
