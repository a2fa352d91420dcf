# shellcheck shell=bash
# Installs what is missing: Debian's packages with apt, and anything newer in the user's cache folder.
# Sourced, with $root set. It prints only on standard error.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/unknot

say() { printf 'dev: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  printf '%s\n' "$output" >&2
  die "failed: $*"
}

has() { command -v "$1" >/dev/null; }

# Whether the machine has what a Debian package gives, however it was installed.
provides() {
  case $1 in
    build-essential) has "${CC:-cc}" && has make ;;
    protobuf-c-compiler) has protoc-c || has protoc-gen-c ;;
    libprotobuf-c-dev) pkg-config --exists libprotobuf-c ;;
    libcjson-dev) pkg-config --exists libcjson ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*" ;;
    libonnx-testdata) ! has apt-get || [[ -d /usr/share/libonnx-testdata ]] ;;
    chromium) [[ -n ${CHROMIUM:-} ]] || has chromium ;;
    firefox-esr) [[ -n ${FIREFOX:-} ]] || has firefox-esr ;;
    nodejs) has node ;;
    time) type -P time ;;
    xz-utils) has xz ;;
    dpkg-dev) ! has apt-get || has dpkg-source ;;
    *) has "$1" ;;
  esac >/dev/null 2>&1
}

# need PACKAGE...
need() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package; do provides "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  has apt-get || die "install your system's equivalents of these Debian packages, then try again: ${missing[*]}"
  if ((EUID != 0)); then
    has sudo || die "run this as root, then try again: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "installing ${missing[*]}"
  # One broken source of packages should not stop an install from the others.
  "${apt[@]}" update </dev/null >&2 || true
  quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

need_native_tools() { need build-essential cmake pkg-config protobuf-c-compiler libprotobuf-c-dev libcjson-dev; }

need_fuzz_tools() {
  need_native_tools
  need clang libclang-rt-dev
}

has_recent_node() { has npm && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; }

need_node() {
  has_recent_node && return
  local conda
  for conda in micromamba mamba conda; do
    if [[ ! -x $cache/node/bin/node ]] && has "$conda"; then
      say "installing Node.js in $cache/node"
      "$conda" create --yes --quiet --prefix "$cache/node" --override-channels -c conda-forge 'nodejs=22' >&2
    fi
  done
  if [[ -x $cache/node/bin/node ]]; then
    PATH=$cache/node/bin:$PATH
  elif [[ $(apt-cache show nodejs 2>/dev/null) =~ Version:\ [2-9][0-9]\. ]]; then
    need nodejs npm
  fi
  has_recent_node || die "this needs Node.js 20 or later. Install it, or install micromamba and ./dev will get it."
}

need_node_packages() {
  need_node
  [[ ${root:?}/node_modules/.package-lock.json -nt $root/package-lock.json ]] && return
  (cd "$root" && npm ci --ignore-scripts --no-audit --no-fund >&2)
}
