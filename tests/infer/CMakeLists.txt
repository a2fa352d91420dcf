unknot_add_test(infer_sizes test_sizes.c)
foreach(name walk memos control_flow findings info premises feeds origins)
  unknot_add_test(infer_${name} test_${name}.c typed_sketch.c)
endforeach()
