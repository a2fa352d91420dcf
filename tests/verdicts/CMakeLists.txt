foreach(name structure nodes)
  unknot_add_test(verdicts_${name} test_${name}.c ../infer/typed_sketch.c)
endforeach()
