set(UNKNOT_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${UNKNOT_GENERATED_DIR}")

# Compiles schemas, given by their paths under src/, and sets `result` to the generated files.
# "formats/onnx/onnx.proto" is then included as "formats/onnx/onnx.pb-c.h".
function(unknot_generate_protobuf result)
  set(generated "")
  foreach(schema IN LISTS ARGN)
    string(REGEX REPLACE "\\.proto$" ".pb-c" stem "${UNKNOT_GENERATED_DIR}/${schema}")
    add_custom_command(
      OUTPUT "${stem}.c" "${stem}.h"
      COMMAND "${UNKNOT_PROTOC}" "--c_out=${UNKNOT_GENERATED_DIR}" --proto_path=. "${schema}"
      WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/src"
      DEPENDS "${PROJECT_SOURCE_DIR}/src/${schema}"
      VERBATIM)
    set_source_files_properties("${stem}.c" PROPERTIES COMPILE_OPTIONS -w)
    list(APPEND generated "${stem}.c" "${stem}.h")
  endforeach()
  set(${result} ${generated} PARENT_SCOPE)
endfunction()
