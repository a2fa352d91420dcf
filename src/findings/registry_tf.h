/* Lines of the registry. */
UK_RULE(UNKNOWN_ENUM, unknown_enum)
UK_RULE(OUTPUT_PORT, output_port)
UK_RULE(VARIABLES, variables)
UK_RULE(ASSETS, assets)
UK_RULE(WEIGHTS, weights)
UK_RULE(UNSUPPORTED_OP, unsupported_op)
