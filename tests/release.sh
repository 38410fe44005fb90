#!/usr/bin/env bash
# Installs genpipe in each way that a user can, and runs the main job: release.sh TARBALL PACKAGE
#
# All goes into a scratch folder, and each source tree is gone before its program runs.
# The clone has what is committed.
set -euo pipefail
tarball=$(realpath "$1")
package=$(realpath "$2")
top=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset MAKEFLAGS

# run_main_job PREFIX: as a command, and as a C program that uses the shared library.
run_main_job() (
    local prefix=$1 libdir
    libdir=$(dirname "$(find "$prefix" -name libgenpipe.so)")
    cd "$(mktemp -d -p "$scratch")"
    printf 'id,city,country,qty,price\n1,Köln,DE,2,761.95\n2,Bonn,DE,1,5\n3,Lyon,FR,1,500\n' |
        gzip >orders.csv.gz
    env -i "$prefix/bin/genpipe" read orders.csv.gz ! filter 'country == "DE" and price > 100' \
        ! map 'total = qty * price' ! select id,city,total ! write out.csv
    diff "$top/examples/main_job.out" out.csv
    rm out.csv
    cc -I"$prefix/include" "$top/examples/main_job.c" -L"$libdir" -lgenpipe -o main_job
    env -i LD_LIBRARY_PATH="$libdir" ./main_job
    diff "$top/examples/main_job.out" out.csv
)

# Fills a folder with programs that fail, named as the autotools on PATH are.
make_broken_autotools() {
    local folder=$1 tool
    mkdir "$folder"
    compgen -c | grep -E '^(aclocal|auto(conf|header|m4te|make|reconf)|libtool|m4)' | sort -u |
        while read -r tool; do
            printf '#!/bin/sh\necho "%s is not available" >&2\nexit 127\n' "$tool" >"$folder/$tool"
            chmod +x "$folder/$tool"
        done
}

from_tarball() (
    make_broken_autotools broken
    PATH=$scratch/broken:$PATH
    mkdir -p source/build
    tar -xf "$tarball" -C source --strip-components=1
    (cd source/build && ../configure --quiet --prefix="$scratch/prefix")
    make -s -C source/build -j"$(nproc)"
    make -s -C source/build install >/dev/null
    rm -r source
    run_main_job "$scratch/prefix"
)

from_package() {
    dpkg-deb --extract "$package" unpacked
    (cd unpacked && dpkg-deb --info "$package" md5sums | md5sum --check --quiet)
    dpkg-checkbuilddeps -d "$(dpkg-deb --field "$package" Depends)" /dev/null
    run_main_job "$scratch/unpacked/usr"
}

from_clone() {
    git clone --quiet "file://$top" clone
    clone/bootstrap >clone.log 2>&1 || { cat clone.log && false; }
    make -s -C clone/build install DESTDIR="$scratch/staged" >/dev/null
    rm -rf clone
    run_main_job "$scratch/staged/usr/local"
}

echo "from the package"
from_package
echo "from the tarball, without the autotools"
from_tarball
echo "from a clone"
from_clone
echo "each ran the main job"
