# The C tests. A plain build leaves them out; the `tests` target builds them, and CTest does that first.

pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka was not found, so the C tests are left out")
  return()
endif()

add_custom_target(tests)
add_test(NAME build COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target tests)
set_tests_properties(build PROPERTIES FIXTURES_SETUP built TIMEOUT 3600)

# What every test links: the library, cmocka and the helpers in support/.
add_library(unknot_testing INTERFACE)
target_link_libraries(unknot_testing INTERFACE unknot_core PkgConfig::CMOCKA)
target_include_directories(unknot_testing INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(unknot_testing INTERFACE UK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                    UK_BINARY_DIR="${PROJECT_BINARY_DIR}")
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
set(support_library "")
if(support_sources)
  add_library(unknot_test_support STATIC ${support_sources})
  target_link_libraries(unknot_test_support PUBLIC unknot_testing)
  set(support_library unknot_test_support)
endif()

# unknot_add_test(NAME SOURCE...) makes the program build/tests/NAME and a test of that name. Exit status 77 skips.
function(unknot_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${support_library} unknot_testing)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED built SKIP_RETURN_CODE 77)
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
