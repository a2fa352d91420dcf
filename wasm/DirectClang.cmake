# emcc takes longer to start than Clang takes to compile most of our files. So it is asked once for the flags that it
# would pass, and Clang is run directly. emcc still links.

execute_process(COMMAND "${CMAKE_C_COMPILER}" --cflags -sSUPPORT_LONGJMP=wasm OUTPUT_VARIABLE clang_flags
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${EMSCRIPTEN_ROOT_PATH}/em-config" LLVM_ROOT OUTPUT_VARIABLE llvm_root
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "<CMAKE_C_COMPILER>" "\"${llvm_root}/clang\" ${clang_flags}" CMAKE_C_COMPILE_OBJECT
               "${CMAKE_C_COMPILE_OBJECT}")
