#!/usr/bin/env bash
# Fails if the tarball lacks a file that git tracks: tarball.sh TARBALL
set -euo pipefail
export LC_ALL=C

# Names that start with a dot serve the repository alone.
tracked=$(git -C "$(dirname "$0")/.." ls-files -- ':!.*' | sort)
shipped=$(tar -tf "$1" | cut -d/ -f2- | sort)
missing=$(comm -23 <(echo "$tracked") <(echo "$shipped"))
if [[ -n $missing ]]; then
    printf 'Not in the tarball; list each among the sources or in EXTRA_DIST:\n%s\n' "$missing" >&2
    exit 1
fi
echo "the tarball has all $(wc -l <<<"$tracked") tracked files"
