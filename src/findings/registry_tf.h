/* Lines of the registry. */
UK_RULE(UNKNOWN_ENUM, unknown_enum)
