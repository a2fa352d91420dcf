cmake_minimum_required(VERSION 3.20)
project(
  unknot
  VERSION 0.2.0
  DESCRIPTION "Says why an ONNX or TensorFlow model is refused or fails, and repairs what is safe to repair"
  LANGUAGES C)

option(UNKNOT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(UNKNOT_WERROR "Treat compiler warnings as errors" OFF)
option(UNKNOT_PORTABLE "Compile protobuf-c and cJSON in, so that the results need only the C library" OFF)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Protobuf.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*.c)
list(FILTER core_sources EXCLUDE REGEX "^src/cli/")
if(EMSCRIPTEN)
  list(FILTER core_sources EXCLUDE REGEX "^src/(host|cuda)/")
else()
  list(FILTER core_sources EXCLUDE REGEX "^src/view/")
endif()
file(GLOB_RECURSE schemas CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" src/*.proto)
unknot_generate_protobuf(generated_sources ${schemas})

# Static, because the command line and the tests also use what unknot.h does not export.
add_library(unknot_core STATIC ${core_sources} ${generated_sources})
add_library(unknot::unknot ALIAS unknot_core)
set_target_properties(unknot_core PROPERTIES OUTPUT_NAME unknot EXPORT_NAME unknot)
target_compile_definitions(unknot_core PRIVATE UK_VERSION="${PROJECT_VERSION}")
target_include_directories(
  unknot_core
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(unknot_core SYSTEM PUBLIC "$<BUILD_INTERFACE:${UNKNOT_GENERATED_DIR}>")

# All of the command line but main(), which each host brings.
file(GLOB UNKNOT_CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER UNKNOT_CLI_SOURCES EXCLUDE REGEX "/main\\.c$")

if(EMSCRIPTEN)
  add_subdirectory(wasm)
  return()
endif()

unknot_optimize_by_use(${core_sources} ${UNKNOT_CLI_SOURCES})
set_target_properties(unknot_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_link_libraries(unknot_core PUBLIC ${unknot_libraries} Threads::Threads m)
include(src/cuda/cuda.cmake)

include(cmake/Shared.cmake)

add_executable(unknot src/cli/main.c ${UNKNOT_CLI_SOURCES})
target_link_libraries(unknot PRIVATE unknot_core)

if(SKBUILD)
  install(TARGETS unknot_shared DESTINATION unknot)
  install(TARGETS unknot DESTINATION unknot/bin)
  install(FILES "${UNKNOT_NOTICES}" DESTINATION "${SKBUILD_METADATA_DIR}/licenses")
  return()
endif()
include(cmake/Manual.cmake)
include(cmake/Install.cmake)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT UNKNOT_PORTABLE)
  enable_testing()
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
