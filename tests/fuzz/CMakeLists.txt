add_library(fuzz_targets STATIC check.c edges.c extract.c fix.c side_files.c subject.c)
target_link_libraries(fuzz_targets PUBLIC unknot_core)

unknot_add_test(fuzz_regressions test_regressions.c)
target_link_libraries(fuzz_regressions PRIVATE fuzz_targets)

# The fuzzers themselves, for a build that tests/fuzz/run has instrumented.
if(NOT CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  return()
endif()

function(add_fuzzer name target)
  add_executable(fuzz_${name} entry.c ${ARGN})
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=${target})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_targets)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

# Following the mutator's own branches would only slow it down.
set_source_files_properties(mutate.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
add_fuzzer(wire fuzz_check mutate.c)
add_fuzzer(text fuzz_check)
add_fuzzer(edges fuzz_edges)
add_fuzzer(fix fuzz_fix mutate.c)
add_fuzzer(extract fuzz_extract mutate.c)
add_fuzzer(tfjs fuzz_tfjs)
add_fuzzer(checkpoint fuzz_checkpoint)
