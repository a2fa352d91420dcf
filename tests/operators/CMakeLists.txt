unknot_add_test(operators_facts test_facts.c)
unknot_add_test(operators_deployment test_deployment.c ../infer/typed_sketch.c)
