foreach(name orders cycles edits sorter large arrays)
  unknot_add_test(graph_${name} test_${name}.c reference.c)
endforeach()
target_link_options(graph_edits PRIVATE "LINKER:--wrap=malloc,--wrap=realloc")

unknot_add_test(graph_example "${PROJECT_SOURCE_DIR}/examples/rewrite.c")
set_tests_properties(
  graph_example
  PROPERTIES PASS_REGULAR_EXPRESSION
             "^order: input conv cast relu add\n.* relu: conv cast relu\n.* fused: cast relu add\n$")

# The benchmark of edits checks the order that was kept as it goes.
unknot_add_command_test(graph_edits_benchmark NEEDS edits COMMAND edits)

# Compares the backends' results on a real device, and is skipped without one.
unknot_add_command_test(graph_gpu NEEDS backends COMMAND backends --check)

# The same comparison, and the backend's failures, with its sources running on an emulator of CUDA.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  enable_language(CXX)
  add_library(unknot_emulator OBJECT emulator/backend.cpp emulator/emulator.cpp)
  target_include_directories(unknot_emulator PRIVATE emulator "${PROJECT_SOURCE_DIR}/src"
                                                     "${PROJECT_SOURCE_DIR}/src/include")
  target_compile_features(unknot_emulator PRIVATE cxx_std_17)
  target_compile_options(unknot_emulator PRIVATE -Wall -Wextra -UNDEBUG)
  if(UNKNOT_SANITIZE)
    target_compile_options(unknot_emulator PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all -g)
  endif()
  unknot_add_test(graph_emulated test_emulated.c reference.c $<TARGET_OBJECTS:unknot_emulator>)
  unknot_add_benchmark(backends_emulated backends $<TARGET_OBJECTS:unknot_emulator>)
  unknot_add_command_test(graph_emulated_results NEEDS backends_emulated COMMAND backends_emulated --check)
  add_executable(unknot_emulated "${PROJECT_SOURCE_DIR}/src/cli/main.c" ${UNKNOT_CLI_SOURCES}
                                 $<TARGET_OBJECTS:unknot_emulator>)
  target_link_libraries(unknot_emulated PRIVATE unknot_core)
  unknot_add_command_test(graph_emulated_commands NEEDS unknot_emulated
                          COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare_commands" $<TARGET_FILE:unknot_emulated>)
endif()
