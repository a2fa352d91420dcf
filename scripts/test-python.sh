#!/usr/bin/env bash
# Builds the wheel, installs it outside the checkout, and runs tests/python on that. Arguments go to pytest.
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
need_python_tests
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
build_wheel "$scratch"
"$python_tests/bin/python" -m venv --without-pip --system-site-packages "$scratch/env"
quietly "$scratch/env/bin/python" -m pip install --no-index "$scratch"/unknot-*.whl
UNKNOT_BUILD_PYTHON=$python_tools/bin/python "$scratch/env/bin/python" -m pytest -q -p no:cacheprovider "$@"
