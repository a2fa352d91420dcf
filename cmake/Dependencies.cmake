# Finds the schema compiler and, for a native build, the libraries. The WebAssembly build compiles its own in wasm/.

string(CONCAT install_advice "Run ./dev build, or install pkg-config, protobuf-c with its compiler, and cJSON. "
              "On Debian: apt-get install pkg-config protobuf-c-compiler libprotobuf-c-dev libcjson-dev")

find_program(UNKNOT_PROTOC NAMES protoc-c protoc)
if(NOT UNKNOT_PROTOC)
  message(FATAL_ERROR "protoc-c was not found. ${install_advice}")
endif()

if(EMSCRIPTEN)
  return()
endif()

find_package(Threads REQUIRED)
if(UNKNOT_PORTABLE)
  include(cmake/Portable.cmake)
  set(unknot_libraries portable_libraries)
  return()
endif()

find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(UNKNOT_DEPS IMPORTED_TARGET libprotobuf-c libcjson)
endif()
if(NOT UNKNOT_DEPS_FOUND)
  message(FATAL_ERROR "protobuf-c or cJSON was not found. ${install_advice}")
endif()
set(unknot_libraries PkgConfig::UNKNOT_DEPS)
