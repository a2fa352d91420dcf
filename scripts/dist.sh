#!/usr/bin/env bash
# Writes what a release offers to dist/: the wheel, the npm tarball, the page, and an archive with the program.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=scripts/build.sh
source "$root/scripts/build.sh"
# shellcheck source=scripts/python.sh
source "$root/scripts/python.sh"
cd "$root"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/dist
mkdir "$out"

need_portable_tools
say "building the program"
quietly cmake -S . -B build-portable -DUNKNOT_PORTABLE=ON -DUNKNOT_CUDA=OFF
quietly cmake --build build-portable
version=$(build-portable/unknot --version | cut -d' ' -f2)
name=unknot-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
quietly cmake --install build-portable --strip --prefix "$scratch/$name"
tar -C "$scratch" --owner=0 --group=0 --numeric-owner -czf "$out/$name.tar.gz" "$name"

build_wheel "$out"

build_wasm
quietly npm pack --ignore-scripts --pack-destination "$out"
cp web/dist/index.html "$out/unknot-$version.html"

(cd "$out" && sha256sum unknot-* >SHA256SUMS)
rm -rf dist
mv "$out" dist
ls dist/*
