#!/usr/bin/env bash
# Runs actionlint on a workflow that uses action.yml, and on that action's steps, which it does not read by itself.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=scripts/build.sh
source "$root/scripts/build.sh"
# shellcheck source=scripts/python.sh
source "$root/scripts/python.sh"
cd "$root"

need git shellcheck
need_python_tools
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git init -q "$scratch"
mkdir -p "$scratch/.github/workflows"
cp action.yml "$scratch"

# The example of the docs, with the action at hand.
{
  printf '%s\n' 'on: push' 'jobs:' '  check:' '    runs-on: ubuntu-latest' '    steps:'
  sed -n '/^## GitHub Actions/,/^## [^G]/p' docs/guides/ci.md |
    sed -n -e '/^...yaml$/,/^[^ -]/{/^[^ -]/!p}' | sed -e 's|OWNER/unknot@.*|./|' -e 's/^/      /'
} >"$scratch/.github/workflows/example.yml"
grep -q 'uses: \./' "$scratch/.github/workflows/example.yml"

# The action as a reusable workflow, with the same inputs and steps.
{
  printf '%s\n' 'on:' '  workflow_call:'
  sed -n '/^inputs:/,/^runs:/{/^runs:/!p}' action.yml | sed -e 's/^  [a-z-]*:$/&\n    type: string/' | sed 's/^/    /'
  printf '%s\n' 'jobs:' '  action:' '    runs-on: ubuntu-latest'
  sed -n '/^  steps:/,$p' action.yml | sed 's/^/  /'
} >"$scratch/.github/workflows/steps.yml"

cd "$scratch"
"$python_tools/bin/actionlint"
