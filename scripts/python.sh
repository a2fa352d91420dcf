# shellcheck shell=bash
# The Python tools, and the wheel. Sourced after setup.sh and build.sh.

python_tools=${cache:?}/python-tools
python_tests=$cache/python-oldest
python_examples=$cache/python-examples

# need_environment FOLDER PACKAGE... Exits with 77, which means skipped, if there is no conda to make it.
need_environment() {
  local folder=$1 conda
  shift
  [[ -f $folder/.packages && $(<"$folder/.packages") == "$*" ]] && return
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    say "installing $* in $folder"
    rm -rf "$folder"
    quietly "$conda" create --yes --quiet --prefix "$folder" --override-channels -c conda-forge "$@"
    echo "$*" >"$folder/.packages"
    return
  done
  say "$* come from conda-forge. Install micromamba, then try again."
  exit 77
}

need_python_tools() {
  need_environment "$python_tools" python=3.12 pip 'scikit-build-core>=0.11' ruff=0.16 mypy=1.20 actionlint
}

# The oldest Python that the package supports. The tests also hold its types against mypy.
need_python_tests() {
  need_python_tools
  need_environment "$python_tests" python=3.9 pytest onnx 'onnxruntime=*=*cpu*' fsspec aiohttp requests
}

# What the examples in docs/python.md use.
need_python_examples() {
  need_environment "$python_examples" python=3.9 pip pytest onnx 'onnxruntime=*=*cpu*' pytorch-cpu \
    fsspec aiohttp requests distributed pandas
}

need_portable_tools() { need build-essential cmake protobuf-c-compiler dpkg-dev; }

# build_wheel FOLDER
build_wheel() {
  need_portable_tools
  need_python_tools
  say "building the wheel"
  quietly "$python_tools/bin/python" -m pip wheel --no-build-isolation --no-deps --no-index --wheel-dir "$1" \
    --config-settings=build-dir=build-wheel "${root:?}"
}
