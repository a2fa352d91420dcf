foreach(name versions types guesses names sizes)
  unknot_add_test(repairs_${name} test_${name}.c repairing.c ../infer/typed_sketch.c)
endforeach()
