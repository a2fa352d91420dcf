name: unknot
description: Checks ONNX and TensorFlow models, and annotates what is wrong with them.
inputs:
  paths:
    description: The files and folders to check, one a line.
    default: "."
  args:
    description: More options of `unknot check`, separated by spaces.
    default: ""
  format:
    description: The format of the report.
    default: github
  output:
    description: A file for the report. Without one, it goes to the log.
    default: ""
runs:
  using: composite
  steps:
    - name: Build unknot
      shell: bash
      run: '"$GITHUB_ACTION_PATH/dev" build'
    - name: Check the models
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
      run: |
        read -ra args <<<"${INPUT_ARGS//$'\n'/ }"
        if [[ -n $INPUT_OUTPUT ]]; then exec >"$INPUT_OUTPUT"; fi
        "$GITHUB_ACTION_PATH/build/unknot" check --files-from - --format "$INPUT_FORMAT" "${args[@]}" <<<"$INPUT_PATHS"
