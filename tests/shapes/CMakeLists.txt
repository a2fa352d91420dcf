foreach(name faults results)
  unknot_add_test(shapes_${name} test_${name}.c ../infer/typed_sketch.c)
endforeach()
