#!/usr/bin/env bash
# Runs every linter, even after one has failed. With --format it formats the sources instead.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=scripts/build.sh
source "$root/scripts/build.sh"
cd "$root"

sources() { git ls-files --cached --others --exclude-standard -- "$@" ':!tests/fixtures'; }

shell_scripts() { git grep --untracked -l -E '^(#!.*[/ ](ba)?sh|# shellcheck shell=.*)$' -- ':!*.md'; }

c_sources() { sources '*.c' '*.h' '*.cpp' '*.cu' '*.cuh'; }

# clang-tidy takes the flags of a file that the native build leaves out from the most similar one.
tidy() {
  sources '*.c' | xargs -P "$CMAKE_BUILD_PARALLEL_LEVEL" -n 8 clang-tidy --quiet -p build \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-unknown-attributes --extra-arg=-fno-caret-diagnostics
}

need git clang-format
need_node_packages
if [[ ${1:-} == --format ]]; then
  c_sources | xargs clang-format -i
  scripts/lint-python.sh --format
  exec npm run --silent format
fi

need python3 clang-tidy shellcheck libcmocka-dev
build_native
failed=()
c_sources | xargs clang-format --dry-run -Werror || failed+=(clang-format)
shell_scripts | xargs shellcheck --external-sources || failed+=(ShellCheck)
npm run --silent lint || failed+=("Biome or tsc")
scripts/lint-python.sh || failed+=("Ruff or mypy")
scripts/lint-action.sh || failed+=(actionlint)
python3 scripts/architecture.py || failed+=(architecture)
tidy || failed+=(clang-tidy)
((${#failed[@]} == 0)) || die "failed: ${failed[*]}"
echo "All linters passed."
