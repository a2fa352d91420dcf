#!/usr/bin/env bash
# Prints the folder that holds the distribution's sources of protobuf-c and cJSON, and unpacks them there if need be.
# It needs no root, and leaves the system's apt state alone. It fails where there is no apt.
set -euo pipefail

folder=${XDG_CACHE_HOME:-$HOME/.cache}/unknot/library-sources
if [[ ! -d $folder ]]; then
  command -v apt-get dpkg-source >/dev/null
  mkdir -p "${folder%/*}"
  scratch=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  mkdir -p "$scratch"/{sources,lists/partial,cache,unpacked}
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
    [[ ! -f $list ]] || sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$list" >"$scratch/sources/${list##*/}"
  done
  apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$scratch/sources"
    -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache" -o "APT::Sandbox::User=$(id -un)")
  cd "$scratch/unpacked"
  "${apt[@]}" update >&2
  "${apt[@]}" source protobuf-c cjson >&2
  # Another build may have come first.
  mv -T "$scratch/unpacked" "$folder" || [[ -d $folder ]]
fi
echo "$folder"
