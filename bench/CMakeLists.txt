# The benchmarks in C. A plain build leaves them out; each is a target of its own.

# unknot_add_benchmark(NAME SOURCE [MORE]...) builds bench/SOURCE.c as build/bench/NAME, with any more sources ahead of
# the library.
function(unknot_add_benchmark name source)
  add_executable(${name} "${PROJECT_SOURCE_DIR}/bench/${source}.c" ${ARGN})
  target_link_libraries(${name} PRIVATE unknot_core)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
endfunction()

unknot_add_benchmark(backends backends)
unknot_add_benchmark(edits edits)
