# shellcheck shell=bash
# The builds. Sourced after setup.sh. It prints only on standard error, and leaves standard input alone.

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Whether a folder was configured before cmocka was installed.
lacks_tests() { ! grep -q '^CMOCKA_FOUND:INTERNAL=1' "$1/CMakeCache.txt" && provides libcmocka-dev; }

# build_with_cmake FOLDER [SETTING]...
build_with_cmake() {
  local folder=${root:?}/$1
  shift
  need_native_tools
  [[ -x $folder/unknot ]] || say "building $folder/unknot"
  if [[ ! -x $folder/unknot || $# -gt 0 ]] || lacks_tests "$folder"; then
    # Make starts a process for each line of progress, which nobody would see.
    quietly cmake -S "$root" -B "$folder" -DCMAKE_RULE_MESSAGES=OFF "$@"
  fi
  quietly cmake --build "$folder"
}

build_native() { build_with_cmake build; }

build_wasm() {
  need build-essential cmake protobuf-c-compiler dpkg-dev git python3
  need_node_packages
  (cd "$root" && npm run --silent build >&2)
}
