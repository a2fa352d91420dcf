# The WebAssembly modules. Each stands alone, with no Emscripten glue: npm/src/engine loads it and supplies its imports.

option(UNKNOT_WASM_QUICK "Do not optimize the modules" OFF)
find_program(UNKNOT_WASM_OPT wasm-opt HINTS "${EMSCRIPTEN_ROOT_PATH}/../bin" "${EMSCRIPTEN_ROOT_PATH}/../../bin" REQUIRED)

include(DirectClang.cmake)
set(CMAKE_C_COMPILE_OBJECT "${CMAKE_C_COMPILE_OBJECT}" PARENT_SCOPE)
include(Libraries.cmake)
target_link_libraries(unknot_core PUBLIC wasm_libraries)

# The code that runs for every node of a model is built for speed, and the rest for size.
target_compile_options(unknot_core PUBLIC $<IF:$<BOOL:${UNKNOT_WASM_QUICK}>,-O0,-Oz>)
# Copies then go through libc.c, which is several times faster for a short one than the instructions are.
target_compile_options(unknot_core PRIVATE -mno-bulk-memory -mno-bulk-memory-opt)
# A struct is then copied 16 bytes at a time, which is less code.
target_compile_options(unknot_core PRIVATE -msimd128 -fno-slp-vectorize)
get_target_property(hot_sources unknot_core SOURCES)
file(STRINGS hot-sources.txt hot_patterns REGEX "^[^#]")
list(JOIN hot_patterns "|" hot_patterns)
list(FILTER hot_sources INCLUDE REGEX "^src/(${hot_patterns})")
list(TRANSFORM hot_sources PREPEND "${PROJECT_SOURCE_DIR}/")
set_source_files_properties(${hot_sources} TARGET_DIRECTORY unknot_core PROPERTIES COMPILE_OPTIONS -Os)
# The hash of a name is inlined, and the loops over every weight become vector instructions.
set_source_files_properties(
  ../src/base/names.c ../src/values/distance.c ../src/values/elements.c ../src/values/statistics.c
  TARGET_DIRECTORY unknot_core PROPERTIES COMPILE_OPTIONS -O2)
set_property(
  SOURCE ../src/base/names.c ../src/model/build.c TARGET_DIRECTORY unknot_core
  APPEND PROPERTY COMPILE_OPTIONS -include "${CMAKE_CURRENT_SOURCE_DIR}/prefetch.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hot-sources.txt)

add_library(wasm_runtime OBJECT libc.c numbers.c runtime.c)
target_link_libraries(wasm_runtime PRIVATE unknot_core)
# With builtins, calloc would be compiled into a call of itself.
set_source_files_properties(libc.c PROPERTIES COMPILE_OPTIONS "-O2;-mbulk-memory;-fno-builtin")
add_library(wasm_shim STATIC commands.c gather.c host.c source.c)
target_link_libraries(wasm_shim PUBLIC unknot_core)

if(UNKNOT_WASM_QUICK)
  set(finish_module "${CMAKE_COMMAND}" -E copy)
  set(output_flag "")
else()
  # Stripping before the passes, and a second round of -Oz, each make the gzipped module smaller.
  # Inlining a large function into its one caller would keep it from being optimized while that caller runs.
  # Runs of zeros compress better than the data segments that memory-packing would split them into.
  set(finish_module
      "${UNKNOT_WASM_OPT}" --strip-debug --strip-producers --strip-target-features
      -Oz -Oz --one-caller-inline-max-function-size=25 --skip-pass=memory-packing --low-memory-unused
      --enable-exception-handling --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int
      --enable-mutable-globals --enable-reference-types --enable-multivalue --enable-simd)
  set(output_flag -o)
endif()

# Makes NAME.wasm, which exports the functions named in the files exports/LIST.txt.
function(unknot_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "EXPORTS;SOURCES")
  list(TRANSFORM module_EXPORTS REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/exports/\\0.txt")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${module_EXPORTS})
  set(symbols "")
  foreach(file IN LISTS module_EXPORTS)
    file(STRINGS "${file}" names REGEX "^[^#]")
    list(APPEND symbols ${names})
  endforeach()
  list(TRANSFORM symbols PREPEND _)
  list(JOIN symbols "," symbols)

  add_executable(${name}_linked ${module_SOURCES} $<TARGET_OBJECTS:wasm_runtime>)
  set_target_properties(${name}_linked PROPERTIES SUFFIX .wasm)
  target_link_libraries(${name}_linked PRIVATE wasm_shim)
  # The stack comes first in memory, so that an overflow traps instead of overwriting data.
  # Above -O1 emcc would run wasm-opt itself, with flags that conda-forge's older wasm-opt does not know.
  target_link_options(
    ${name}_linked PRIVATE -O1 --no-entry -sSTANDALONE_WASM -sSUPPORT_LONGJMP=wasm -sFILESYSTEM=0 -sMALLOC=emmalloc
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_HEAP=1MB -sSTACK_SIZE=1MB
    -Wl,--stack-first "-Wl,--allow-undefined-file=${CMAKE_CURRENT_SOURCE_DIR}/imports.txt"
    "-sEXPORTED_FUNCTIONS=${symbols}")
  add_custom_command(
    OUTPUT ${name}.wasm
    COMMAND ${finish_module} "$<TARGET_FILE:${name}_linked>" ${output_flag} ${name}.wasm
    DEPENDS ${name}_linked
    VERBATIM)
  add_custom_target(${name}_wasm DEPENDS ${name}.wasm)
endfunction()

unknot_add_module(unknot EXPORTS runtime engine folders files graph)
unknot_add_module(cli EXPORTS runtime cli SOURCES cli.c ${UNKNOT_CLI_SOURCES})
unknot_add_module(page EXPORTS runtime engine folders page SOURCES page.c)

# Make builds the targets on its command line one after another, but those behind one target side by side.
add_custom_target(package_modules)
add_dependencies(package_modules unknot_wasm cli_wasm)
add_custom_target(all_modules)
add_dependencies(all_modules package_modules page_wasm)
