#!/bin/sh
# Runs the tests in a build with gcov, under the current folder, and prints the lines of lib and
# stages that they reach. It fails below 90%.
set -eu
top=$(cd "$(dirname "$0")/.." && pwd)

"$top/build-aux/install-packages.sh" gcovr
mkdir -p coverage
cd coverage
[ -f Makefile ] ||
    "$top/configure" --quiet --disable-shared CFLAGS="-O1 --coverage -fprofile-update=prefer-atomic"
find . -name '*.gcda' -delete
CK_TIMEOUT_MULTIPLIER=5 make -s -j"$(getconf _NPROCESSORS_ONLN)" check
gcovr --root "$top" --filter "$top/lib/" --filter "$top/stages/" --sort-percentage \
    --fail-under-line 90 .
