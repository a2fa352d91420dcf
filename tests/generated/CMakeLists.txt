# The generated files that are committed. The target `generate` renews them, and these tests fail if it would.

unknot_add_test(generated_codes test_codes.c)

set(generator "${PROJECT_SOURCE_DIR}/scripts/generate")
add_executable(describe "${generator}/describe.c" "${generator}/describe_records.c")
target_link_libraries(describe PRIVATE unknot_core)
set(generate_types python3 -B "${generator}/main.py" $<TARGET_FILE:describe>)
unknot_add_command_test(generated_types NEEDS describe COMMAND ${generate_types})

add_custom_target(generate COMMAND generated_codes --write COMMAND ${generate_types} --write VERBATIM)
add_dependencies(generate describe generated_codes)
