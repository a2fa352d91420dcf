#!/usr/bin/env bash
# Runs Ruff on all Python, and mypy on all but the tests. With --format it formats instead.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=scripts/build.sh
source "$root/scripts/build.sh"
# shellcheck source=scripts/python.sh
source "$root/scripts/python.sh"
cd "$root"

need git
need_python_tools
sources() { git ls-files --cached --others --exclude-standard -- "$@" ':!tests/fixtures'; }
ruff() { sources '*.py' | xargs "$python_tools/bin/ruff" "$@" --quiet --no-cache; }

if [[ ${1:-} == --format ]]; then
  ruff check --select I --fix
  ruff format
  exit
fi

status=0
ruff check || status=1
ruff format --check || status=1
# A folder at a time, since scripts in different folders share names.
while read -r folder; do
  "$python_tools/bin/mypy" --cache-dir "build/mypy/$folder" --no-error-summary "$folder"/*.py || status=1
done < <(sources '*.py' ':!tests' | xargs dirname | sort -u)
exit "$status"
