#!/usr/bin/env bash
# Installs a build that has the shared library, and uses it as a stranger would: install.sh BUILD
set -euo pipefail
build=$(realpath "$1")
top=$(realpath "$(dirname "$0")/..")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$stage"

make -s -C "$build" install DESTDIR="$stage/root" >/dev/null 2>&1
pc=$(find root -name genpipe.pc)
libdir=$(realpath "$(dirname "$pc")/..")
include=$(realpath "$(dirname "$(find root -name genpipe.h)")")
export PKG_CONFIG_PATH=$libdir/pkgconfig LD_LIBRARY_PATH=$libdir
flags() {
    pkg-config --define-variable=libdir="$libdir" --define-variable=includedir="$include" "$@" genpipe
}
read -ra shared <<<"$(flags --cflags --libs)"
read -ra static <<<"$(flags --cflags --libs --static | sed 's/-lgenpipe/-l:libgenpipe.a/')"
strict=(-pedantic -Wall -Wextra -Werror -O2)

passed=0
failed=0
check() {
    local title=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $title"
    fi
}

# example NAME COMPILER LINK_FLAG...: builds it, runs it, and compares what it prints or writes.
example() {
    local name=$1 compiler=$2
    shift 2
    rm -f out.csv
    "$compiler" -std=c11 "${strict[@]}" "$top/examples/$name.c" -o example "$@" &&
        ./example >printed && touch out.csv && cat printed out.csv | diff "$top/examples/$name.out" -
}

from_cplusplus() {
    cat >client.cpp <<'END'
#include <genpipe.h>
struct once { int64_t value; };
GP_GENERATOR(once, struct once, g, f) { GP_BEGIN(g); GP_YIELD(g, gp_int(f->value)); GP_END(g); }
static void doubled(gp_gen *g, void *) {
    while (gp_pull(g, gp_input(g)) && gp_yield(g, gp_int(2 * gp_current(gp_input(g)).integer))) {}
}
int main() {
    gp_gen *g = gp_own(gp_fiber(doubled, nullptr, 0), GP_NEW(once, 21));
    int64_t answer = gp_next_item(g).integer;
    gp_unref(g);
    return answer != 42;
}
END
    "$1" -std=c++11 "${strict[@]}" client.cpp -o client "${shared[@]}" && ./client
}

exports_are_the_headers() {
    diff <(cat "$include"/genpipe/*.h | tr '\n' ' ' | grep -oE 'GP_API [^(;#]*\(|\*gp_[a-z_]+@GOTPCREL' |
        grep -oE 'gp_[a-z0-9_]+[(@]' | tr -d '(@' | grep -vx "$absent" | sort -u) \
        <(nm -D --defined-only "$libdir/libgenpipe.so" | awk '{print $3}' | sort -u)
}

has_no_mutable_globals() {
    objdump -t "$libdir/libgenpipe.a" >symbols &&
        ! grep -E ' O (\.bss|\.data|\.data\.rel|\.data\.rel\.local|\*COM\*)\s' symbols
}

never_prints_or_exits() {
    nm -D --undefined-only "$libdir/libgenpipe.so" >imports &&
        ! grep -E ' (_?exit|abort|__assert_fail|signal|sigaction|printf|puts|perror|stdout|stderr)@' imports
}

has_versioned_soname() {
    objdump -p "$libdir/libgenpipe.so" | grep -E 'SONAME +libgenpipe\.so\.[0-9]+$' >/dev/null
}

readme_shows_the_main_job() {
    awk '/^```c$/ {inside = 1; next} inside && /^```$/ {exit} inside' "$top/README.md" |
        diff "$top/examples/main_job.c" -
}

stays_under_the_prefix() {
    local prefix
    prefix=$(pkg-config --variable=prefix genpipe)
    [[ -z $(find root ! -type d ! -path "root$prefix/*") ]] && "root$prefix/bin/genpipe" --version >/dev/null
}

uninstall_leaves_no_file() {
    make -s -C "$build" uninstall DESTDIR="$stage/root" >/dev/null && [[ -z $(find root ! -type d) ]]
}

absent=
[[ $(uname -m) == x86_64 ]] || absent=gp_yield_jump
printf 'id,city,country,qty,price\n1,Köln,DE,2,761.95\n2,Bonn,DE,1,5\n3,Lyon,FR,1,500\n' | gzip >orders.csv.gz
for source in "$top"/examples/*.c; do
    name=$(basename "$source" .c)
    check "$name, with gcc" example "$name" gcc "${shared[@]}"
    check "$name, with clang and linked statically" example "$name" clang "${static[@]}"
done
check "the header works from g++" from_cplusplus g++
check "the header works from clang++" from_cplusplus clang++
check "the exports are what the headers declare" exports_are_the_headers
check "there are no mutable globals" has_no_mutable_globals
check "the library never prints or exits" never_prints_or_exits
check "the soname has a version" has_versioned_soname
check "the README's program is the example" readme_shows_the_main_job
check "the command and all else are under the prefix" stays_under_the_prefix
check "uninstall leaves no file" uninstall_leaves_no_file
echo "$passed passed, $failed failed"
((failed == 0))
