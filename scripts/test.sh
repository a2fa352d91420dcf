#!/usr/bin/env bash
# Runs suites or single tests. It goes on after one fails, and ends with a table of results.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=scripts/build.sh
source "$root/scripts/build.sh"
# shellcheck source=scripts/python.sh
source "$root/scripts/python.sh"
cd "$root"

usual_suites=(core cli npm page python)
long_suites=(bin install sanitized interop fuzz)

usage() {
  cat <<END
Usage: ./dev test [NAME]... [-k PATTERN]

With no name it runs the suites: ${usual_suites[*]}
"all" runs these too: ${long_suites[*]}

Any other name is one test, as AREA_NAME or by its path: core_harm is tests/core/test_harm.c, and cli_check is
tests/cli/check.test.mjs. Only what it needs is built, and WebAssembly is not optimized.
-k runs only the cases whose names match, in JavaScript and Python.
END
}

needs_wasm() { [[ $1 == tests/npm/* || $1 == tests/web/* || $1 == tests/packaging/* ]]; }

# The files of the tests that run the native program and nothing else that is built.
cli_tests() {
  local file
  for file in tests/*/*.test.mjs; do needs_wasm "$file" || echo "$file"; done
}

# run_ctest FOLDER TARGET [OPTION]...
run_ctest() {
  quietly cmake --build "$1" --target "$2"
  ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" "${@:3}"
}

run_node_tests() {
  need parallel xz-utils
  need_node_packages
  node --test --test-reporter=spec --test-concurrency="$CMAKE_BUILD_PARALLEL_LEVEL" \
    ${pattern:+"--test-name-pattern=$pattern"} "$@"
}

# On the package as a wheel would hold it, but with the library and the program of build/.
run_python_tests() {
  need_python_tests
  quietly cmake --build build --target python_package
  PYTHONPATH=$root/build/python MYPY=$python_tools/bin/mypy \
    "$python_tests/bin/python" -B -m pytest -q -p no:cacheprovider ${pattern:+-k "$pattern"} "$@"
}

# On the wheel, installed outside the checkout beside the tools that the manual's examples use.
run_wheel_tests() {
  need git
  need_python_examples
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  build_wheel "$scratch"
  "$python_examples/bin/python" -m venv --without-pip --system-site-packages "$scratch/env"
  quietly "$scratch/env/bin/python" -m pip install --no-index "$scratch"/unknot-*.whl
  UNKNOT_BUILD_PYTHON=$python_tools/bin/python \
    "$scratch/env/bin/python" -B -m pytest -q -p no:cacheprovider ${pattern:+-k "$pattern"} "$@"
}

# Builds the program in a way that lets the C tests be built beside it.
prepare_native() {
  need libcmocka-dev libonnx-testdata xz-utils python3
  build_with_cmake "${1:-build}" "${@:2}" ${CI:+-DUNKNOT_WERROR=ON}
}

# Builds at most once in a run, though each suite has a shell of its own.
prepare_wasm() {
  [[ -f $built_wasm ]] || build_wasm
  touch "$built_wasm"
}

run_suite() {
  prepare_native
  case $1 in
    core) run_ctest build tests ;;
    cli)
      mapfile -t files < <(cli_tests)
      run_node_tests "${files[@]}"
      ;;
    npm)
      need chromium
      prepare_wasm
      run_node_tests tests/npm/*.test.mjs
      ;;
    page)
      need chromium firefox-esr
      prepare_wasm
      run_node_tests tests/web/*.test.mjs
      ;;
    python) run_python_tests tests/python ;;
    bin)
      prepare_wasm
      UNKNOT=$root/npm/bin.cjs run_node_tests tests/cli/*.test.mjs tests/robust/*.test.mjs
      ;;
    install)
      prepare_wasm
      run_node_tests tests/packaging/*.test.mjs
      run_wheel_tests tests/packaging
      ;;
    sanitized)
      prepare_native build-sanitized -DUNKNOT_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1
      run_ctest build-sanitized tests
      UNKNOT=$root/build-sanitized/unknot run_node_tests tests/cli/*.test.mjs
      ;;
    interop) tests/interop/run ;;
    fuzz) tests/fuzz/run ;;
  esac
}

run_file() {
  local name=${1#tests/}
  export UNKNOT_QUICK=${UNKNOT_QUICK-1}
  prepare_native
  case $1 in
    *.c) name=${name%.c} && name=${name/\/test_/_} && run_ctest build "$name" -R "^$name\$" ;;
    *.mjs)
      if needs_wasm "$1"; then need chromium && prepare_wasm; fi
      run_node_tests "$1"
      ;;
    tests/interop/*) tests/interop/run -p "${1##*/}" ${pattern:+-k "$pattern"} ;;
    tests/packaging/*) run_wheel_tests "$1" ;;
    *) run_python_tests "$1" ;;
  esac
}

is_suite() { [[ " ${usual_suites[*]} ${long_suites[*]} " == *" $1 "* ]]; }

# Adds what a name stands for to `chosen`.
choose() {
  local file count=${#chosen[@]} area=${1%%_*} rest=${1#*_}
  if [[ $1 == all ]]; then
    chosen+=("${usual_suites[@]}" "${long_suites[@]}")
  elif is_suite "$1" || [[ $1 == tests/* && -f $1 ]]; then
    chosen+=("$1")
  else
    for file in "tests/$area/test_$rest".{c,py} "tests/$area/$rest.test.mjs"; do
      [[ ! -f $file ]] || chosen+=("$file")
    done
  fi
  ((${#chosen[@]} > count)) || { say "no suite or test is called $1" && usage >&2 && exit 2; }
}

chosen=() pattern=
while (($# > 0)); do
  case $1 in
    -k) pattern=${2:?-k needs a pattern} && shift ;;
    -h | --help) usage && exit ;;
    *) choose "${1#"$root"/}" ;;
  esac
  shift
done
((${#chosen[@]} > 0)) || chosen=("${usual_suites[@]}")

built_wasm=$(mktemp -u)
trap 'rm -f "$built_wasm"' EXIT
results=() status=0
for name in "${chosen[@]}"; do
  say "testing: $name"
  started=$SECONDS
  # Not in a condition, where the shell would carry on past a failed step.
  set +e
  (
    set -e
    if is_suite "$name"; then run_suite "$name"; else run_file "$name"; fi
  )
  failure=$?
  set -e
  if ((failure == 0)); then
    result=passed
  elif ((failure == 77)) && [[ -z ${CI:-} ]]; then
    result=skipped # it could not get its tools, and has said so
  else
    result=FAILED status=1
  fi
  results+=("$(printf '%-10s %s in %d s' "$name" "$result" $((SECONDS - started)))")
done
printf '%s\n' "" "${results[@]}"
exit "$status"
