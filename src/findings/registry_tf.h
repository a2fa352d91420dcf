/* Lines of the registry. */
UK_RULE(UNKNOWN_ENUM, unknown_enum)
UK_RULE(OUTPUT_PORT, output_port)
