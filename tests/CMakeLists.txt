# The C tests. A plain build leaves them out. The target with a test's name builds what it needs, and `tests` all.

pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka was not found, so the C tests are left out")
  return()
endif()

add_custom_target(tests)

# What every test links: the library, cmocka and the helpers in support/.
add_library(unknot_testing INTERFACE)
target_link_libraries(unknot_testing INTERFACE unknot_core PkgConfig::CMOCKA)
target_include_directories(unknot_testing INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(unknot_testing INTERFACE UK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                    UK_BINARY_DIR="${PROJECT_BINARY_DIR}")
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(unknot_test_support STATIC ${support_sources})
target_link_libraries(unknot_test_support PUBLIC unknot_testing)

# unknot_add_test(NAME SOURCE...) makes the program build/tests/NAME and a test of that name. Exit status 77 skips.
function(unknot_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE unknot_test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# unknot_add_command_test(NAME NEEDS TARGET... COMMAND WORD...) makes a test that runs other programs than its own.
function(unknot_add_command_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "NEEDS;COMMAND")
  add_custom_target(${name})
  add_dependencies(${name} ${test_NEEDS})
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# tests/AREA/test_NAME.c becomes AREA_NAME, unless the area has a CMakeLists.txt of its own.
file(GLOB area_lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.c)
foreach(area_list IN LISTS area_lists)
  cmake_path(GET area_list PARENT_PATH area)
  list(FILTER test_sources EXCLUDE REGEX "^${area}/")
  add_subdirectory(${area})
endforeach()
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1_\\2" name "${source}")
  unknot_add_test(${name} ${source})
endforeach()
