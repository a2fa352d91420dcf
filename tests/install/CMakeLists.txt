# A sanitized library cannot be linked by a plain program.
if(NOT UNKNOT_SANITIZE)
  add_dependencies(tests unknot unknot_shared manual)
  add_test(NAME install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}")
  set_tests_properties(install PROPERTIES FIXTURES_REQUIRED built)
endif()

unknot_add_test(install_results test_results.c)
