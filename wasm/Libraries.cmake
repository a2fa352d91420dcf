# protobuf-c and cJSON, compiled from source. toolchain.mjs points FETCHCONTENT_SOURCE_DIR_* at the distribution's
# sources where it can get them; otherwise these releases are downloaded.

include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

# A SOURCE_SUBDIR that does not exist keeps each library's own build out.
FetchContent_Declare(
  protobuf_c
  URL https://github.com/protobuf-c/protobuf-c/releases/download/v1.5.1/protobuf-c-1.5.1.tar.gz
  URL_HASH SHA256=20d1dc257da96f8ddff8be4dd9779215bbd0a6069ed53bbe9de38fa7629be06b
  SOURCE_SUBDIR none)
FetchContent_Declare(
  cjson
  URL https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz
  URL_HASH SHA256=3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5
  SOURCE_SUBDIR none)
FetchContent_MakeAvailable(protobuf_c cjson)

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
