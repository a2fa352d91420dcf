/* Lines of the registry. */
UK_RULE(SUBGRAPH_SIGNATURE, subgraph_signature)
UK_RULE(CALL_SIGNATURE, call_signature)
UK_RULE(STALE_TYPE, stale_type)
UK_RULE(INPUT_SHAPE, input_shape)
UK_RULE(SHAPE_MISMATCH, shape_mismatch)
UK_RULE(INVALID_CONSTANT, invalid_constant)
UK_RULE(STALE_SHAPE, stale_shape)
UK_RULE(FIXED_SIZE, fixed_size)
