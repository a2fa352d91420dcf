foreach(name orders cycles edits)
  unknot_add_test(graph_${name} test_${name}.c reference.c)
endforeach()
target_link_options(graph_edits PRIVATE "LINKER:--wrap=malloc,--wrap=realloc")

unknot_add_test(graph_example "${PROJECT_SOURCE_DIR}/examples/rewrite.c")
set_tests_properties(
  graph_example
  PROPERTIES PASS_REGULAR_EXPRESSION
             "^order: input conv cast relu add\n.* relu: conv cast relu\n.* fused: cast relu add\n$")
