#!/usr/bin/env bash
# Makes a Debian package of all that `make install` installs, in the current folder:
# make-deb.sh TARBALL VERSION
#
# It builds the tarball afresh, since the paths under /usr are fixed by configure.
set -euo pipefail
tarball=$(realpath "$1")
version=$2
architecture=$(dpkg --print-architecture)
multiarch=$(dpkg-architecture --query DEB_HOST_MULTIARCH)
package=$PWD/genpipe_${version}_$architecture.deb
source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
root=$source/debian/genpipe
libdir=/usr/lib/$multiarch
umask 022

build_and_install() {
    mkdir build
    (cd build && ../configure --quiet --prefix=/usr --libdir="$libdir")
    MAKEFLAGS='' make -s -C build -j"$(nproc)"
    MAKEFLAGS='' make -s -C build install-strip DESTDIR="$root" \
        zshcompletiondir=/usr/share/zsh/vendor-completions >/dev/null
}

follow_debian_customs() {
    local doc=$root/usr/share/doc/genpipe
    rm "$root$libdir"/*.la
    chmod a-x "$root$libdir"/*.so.*
    install -D -m 644 LICENSE "$doc/copyright"
    gzip -9n <CHANGELOG.md >"$doc/changelog.gz"
    find "$root" -type f -path '*/share/man/*' -exec gzip -9n {} +
}

# The packages whose libraries the command and the shared library load.
needed_to_run() {
    echo 'Source: genpipe' >debian/control
    dpkg-shlibdeps -O --warnings=0 "$root"/usr/bin/* "$root$libdir"/*.so.*.*.* |
        sed 's/^shlibs:Depends=//'
}

# The packages that `pkg-config genpipe` and static linking need. The command needs none of them.
needed_to_compile() {
    local flags
    read -ra flags <<<"$(pkg-config --static --libs-only-l "$root$libdir/pkgconfig/genpipe.pc")"
    # A development package is the one with libNAME.a or libNAME.so.
    printf '%s\n' "${flags[@]}" | sed -n "/^-lgenpipe$/d; s|^-l\(.*\)|*/$multiarch/lib\1.*[ao]|p" |
        xargs dpkg-query --search | cut -d: -f1 | sort -u | paste -sd, | sed 's/,/, /g'
}

describe() {
    local depends suggests
    mkdir "$root/DEBIAN"
    depends=$(needed_to_run)
    suggests=$(needed_to_compile)
    cat >"$root/DEBIAN/control" <<END
Package: genpipe
Version: $version
Architecture: $architecture
Maintainer: The genpipe authors
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f1)
Depends: $depends
Suggests: pkg-config, $suggests
Section: utils
Priority: optional
Description: streaming data pipelines for CSV, TSV and JSON
 genpipe filters, reshapes and converts files of any size in bounded memory.
 This package has the command, and the C library with its headers.
END
    echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
    (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
}

cd "$source"
tar -xf "$tarball" --strip-components=1
build_and_install
follow_debian_customs
describe
dpkg-deb --root-owner-group --build "$root" "$package"
