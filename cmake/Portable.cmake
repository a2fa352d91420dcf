# protobuf-c and cJSON, compiled from source, and the file of their licences.

include(cmake/LibrarySources.cmake)

set(headers "${PROJECT_BINARY_DIR}/include")
configure_file("${cjson_SOURCE_DIR}/cJSON.h" "${headers}/cjson/cJSON.h" COPYONLY)

add_library(portable_libraries STATIC "${protobuf_c_SOURCE_DIR}/protobuf-c/protobuf-c.c" "${cjson_SOURCE_DIR}/cJSON.c")
set_target_properties(portable_libraries PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(portable_libraries PRIVATE -w)
# Python programs may set a locale whose decimal point is a comma.
target_compile_definitions(portable_libraries PRIVATE ENABLE_LOCALES)
target_include_directories(portable_libraries SYSTEM PUBLIC "${protobuf_c_SOURCE_DIR}" "${headers}")

set(UNKNOT_NOTICES "${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt")
file(READ "${protobuf_c_SOURCE_DIR}/LICENSE" protobuf_c_licence)
file(READ "${cjson_SOURCE_DIR}/LICENSE" cjson_licence)
file(WRITE "${UNKNOT_NOTICES}" "unknot contains the following software.\n\n"
                               "==== protobuf-c ====\n\n${protobuf_c_licence}\n==== cJSON ====\n\n${cjson_licence}")
