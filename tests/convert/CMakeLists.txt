unknot_add_test(convert_opsets test_opsets.c ../repairs/repairing.c ../infer/typed_sketch.c)
