# Sets protobuf_c_SOURCE_DIR and cjson_SOURCE_DIR: to FETCHCONTENT_SOURCE_DIR_* where those are given, else to the
# distribution's sources where apt can get them, else to downloaded releases.

if(NOT FETCHCONTENT_SOURCE_DIR_CJSON OR NOT FETCHCONTENT_SOURCE_DIR_PROTOBUF_C)
  execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../scripts/library-sources.sh"
                  OUTPUT_VARIABLE sources OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failure)
  if(NOT failure)
    file(GLOB FETCHCONTENT_SOURCE_DIR_CJSON "${sources}/cjson-*")
    file(GLOB FETCHCONTENT_SOURCE_DIR_PROTOBUF_C "${sources}/protobuf-c-*")
  endif()
endif()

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
