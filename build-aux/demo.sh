#!/bin/sh
# Makes a small sample in build/demo, and runs the main job on it.
set -eu
cd "$(dirname "$0")/../build"
make -s bench/make-data
mkdir -p demo
cd demo
PATH=..:$PATH
../bench/make-data orders 1000000 | gzip >orders.csv.gz

show() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

show "genpipe read orders.csv.gz ! select id,country,city,qty,price ! head 3"
show "genpipe read orders.csv.gz ! filter 'country == \"DE\" and price > 100' \\
      ! map 'total = qty * price' ! select id,city,total ! write out.csv"
show "genpipe read out.csv ! head 5"
show "genpipe read out.csv ! count"
printf '\nThe program is build/genpipe, and these files are in build/demo.\n'
