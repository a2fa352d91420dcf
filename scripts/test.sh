#!/usr/bin/env bash
# Runs the suites that are named, or all. It goes on after one fails, and ends with a table of results.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=scripts/build.sh
source "$root/scripts/build.sh"
cd "$root"

all_suites=(c sanitized js bin python interop fuzz)

# run_ctest FOLDER [SETTING]...
run_ctest() {
  need libcmocka-dev libonnx-testdata xz-utils
  build_with_cmake "$@" -DUNKNOT_WERROR="${CI:-OFF}"
  ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$CMAKE_BUILD_PARALLEL_LEVEL"
}

# The tests of the command line, on another program than build/unknot.
run_cli_tests() {
  need parallel
  need_node_packages
  UNKNOT=$root/$1 node --test --test-reporter=spec tests/cli/*.test.mjs
}

run_suite() {
  case $1 in
    c) run_ctest build ;;
    sanitized)
      run_ctest build-sanitized -DUNKNOT_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1
      run_cli_tests build-sanitized/unknot
      ;;
    js)
      need chromium firefox-esr parallel xz-utils
      build_native
      build_wasm
      npm test
      ;;
    bin)
      build_wasm
      run_cli_tests npm/bin.cjs
      ;;
    python) scripts/test-python.sh ;;
    interop)
      build_native
      tests/interop/run
      ;;
    fuzz)
      need_fuzz_tools
      tests/fuzz/run
      ;;
  esac
}

(($# > 0)) || set -- "${all_suites[@]}"
for suite; do
  [[ " ${all_suites[*]} " == *" $suite "* ]] || die "no suite is called $suite; there are: ${all_suites[*]}"
done

results=()
status=0
for suite; do
  say "testing: $suite"
  started=$SECONDS
  # Not in a condition, where the shell would carry on past a failed step.
  set +e
  (
    set -e
    run_suite "$suite"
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
  results+=("$(printf '%-10s %s in %d s' "$suite" "$result" $((SECONDS - started)))")
done
printf '%s\n' "" "${results[@]}"
exit "$status"
