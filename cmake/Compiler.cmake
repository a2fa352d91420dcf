# The language, optimization, warnings and sanitizers of every target.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(c_flags
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wno-format-nonliteral -Wundef -Wvla
    -Wstrict-prototypes -Wmissing-prototypes -Wno-overlength-strings -Werror=implicit-function-declaration)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Messages are cut to their buffers on purpose.
  list(APPEND c_flags -Wno-format-truncation)
endif()
if(UNKNOT_WERROR)
  list(APPEND c_flags -Werror)
endif()
if(UNKNOT_SANITIZE)
  list(APPEND c_flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_link_options("SHELL:-fsanitize=address -fsanitize=undefined")
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_flags}>")
add_compile_definitions(_FILE_OFFSET_BITS=64 "$<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE=>")

# Most code runs once for a finding, a report or a kind of node. Optimizing it lightly costs no time that shows, and
# takes a quarter off a first build.
function(unknot_optimize_by_use)
  set(for_each_node "base|check|graph|infer|model|values|wire|formats/onnx|formats/tensorflow")
  list(FILTER ARGN EXCLUDE REGEX "(^|/)src/(${for_each_node})/[^/]+$")
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
endfunction()
