# protobuf-c and cJSON, compiled from source.
include("${CMAKE_CURRENT_LIST_DIR}/../cmake/LibrarySources.cmake")

set(headers "${CMAKE_CURRENT_BINARY_DIR}/include")
configure_file("${cjson_SOURCE_DIR}/cJSON.h" "${headers}/cjson/cJSON.h" COPYONLY)

add_library(wasm_libraries STATIC "${protobuf_c_SOURCE_DIR}/protobuf-c/protobuf-c.c" "${cjson_SOURCE_DIR}/cJSON.c")
target_compile_options(wasm_libraries PRIVATE -w -Oz)
target_compile_definitions(wasm_libraries PRIVATE strtod=uk_js_strtod sscanf=uk_js_scan_double)
target_include_directories(wasm_libraries SYSTEM PUBLIC "${protobuf_c_SOURCE_DIR}" "${headers}" "${headers}/cjson")

# Their licences, and those of the C library, go wherever the modules go.
set(notices "The WebAssembly modules of unknot contain the following software.\n")
foreach(
  pair IN
  ITEMS "protobuf-c|${protobuf_c_SOURCE_DIR}/LICENSE" "cJSON|${cjson_SOURCE_DIR}/LICENSE"
        "Emscripten|${EMSCRIPTEN_ROOT_PATH}/LICENSE" "musl|${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT")
  string(REGEX MATCH "^([^|]+)\\|(.+)$" pair "${pair}")
  file(READ "${CMAKE_MATCH_2}" licence)
  string(APPEND notices "\n==== ${CMAKE_MATCH_1} ====\n\n${licence}")
endforeach()
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt" "${notices}")
