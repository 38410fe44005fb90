#!/usr/bin/env bash
# Runs all the tests in builds unlike the usual one: check-portable.sh [aarch64|plain|bare]...
#
#   aarch64  cross-compiled, and run by qemu-user
#   plain    with only the plain C kernels, and ucontext
#   bare     with every optional library left out
#
# Each is built in portable/NAME, under the current folder. For aarch64 it installs Debian's
# gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user. The arm64 libraries are only unpacked,
# in portable/arm64: to install them, apt would have to bring the machine's own to the same versions.
set -euo pipefail
top=$(realpath "$(dirname "$0")/..")
work=$PWD/portable

# check_in NAME CONFIGURE_ARGUMENT...
check_in() {
    local folder=$work/$1
    shift
    mkdir -p "$folder"
    if [[ ! -f $folder/Makefile ]]; then
        (cd "$folder" && "$top/configure" --quiet --enable-werror --disable-shared "$@")
    fi
    MAKEFLAGS='' make -s -C "$folder" -j"$(nproc)" check
}

# Unpacks the libraries, and all that they need, with an apt state of its own.
make_arm64_root() {
    local root=$1 state=$work/apt package link
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State="$state" -o Dir::State::status=/dev/null -o Dir::Cache="$state"
        -o Debug::NoLocking=true)
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends libc6-dev check zlib1g-dev \
        libcsv-dev libpcre2-dev libutf8proc-dev libxxhash-dev libdeflate-dev libzstd-dev \
        liblzma-dev libbz2-dev
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$state/root"
    done
    find "$state/root" -lname '/*' | while read -r link; do
        ln -sfnr "$state/root$(readlink "$link")" "$link"
    done
    mv "$state/root" "$root"
    rm -r "$state"
}

check_aarch64() {
    local root=$work/arm64
    "$top/build-aux/install-packages.sh" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    [[ -d $root ]] || make_arm64_root "$root"
    PKG_CONFIG_SYSROOT_DIR=$root QEMU_LD_PREFIX=$root CASE_SECONDS=300 EMULATOR=qemu-aarch64 \
        check_in aarch64 --host=aarch64-linux-gnu CC="aarch64-linux-gnu-gcc --sysroot=$root" \
        PKG_CONFIG_LIBDIR="$root/usr/lib/aarch64-linux-gnu/pkgconfig" \
        --with-libdeflate --with-zstd --with-xz --with-bzip2
}

check_bare() {
    check_in bare --without-{isal,libdeflate,zstd,xz,bzip2}
    "$top/tests/run-cases" "$work/bare/genpipe" "$top/tests/missing-codecs.txt"
}

(($# > 0)) || set -- plain bare aarch64
for name; do
    printf '\n== %s\n' "$name"
    case $name in
    aarch64) check_aarch64 ;;
    plain) check_in plain --disable-simd --enable-ucontext ;;
    bare) check_bare ;;
    *)
        echo "usage: check-portable.sh [aarch64|plain|bare]..." >&2
        exit 2
        ;;
    esac
done
