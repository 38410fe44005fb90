#!/bin/sh
# The job that every engine here runs. Change these three pipelines to make it yours.
#
#   job.sh share K/N INPUT   prints the partial results of one share, as JSON Lines
#   job.sh merge OUTPUT      finishes the partial results on stdin, which must come in order
#   job.sh whole INPUT       prints the same result from one process
set -eu

wanted='status != "returned"'
totals='orders = count(), revenue = sum(qty * price), median_price = median(price),
        first_order = first(id), last_order = last(id)'
keys=country,product

case ${1:-} in
share)
    exec genpipe read --part "$2" -- "$3" ! filter "$wanted" \
        ! aggregate --partial "$totals" --by "$keys" ! format jsonl
    ;;
merge)
    exec genpipe parse jsonl ! aggregate --merge "$totals" --by "$keys" ! format csv ! write -- "$2"
    ;;
whole)
    exec genpipe read -- "$2" ! filter "$wanted" ! aggregate "$totals" --by "$keys" ! format csv
    ;;
*)
    echo "usage: job.sh share K/N INPUT | merge OUTPUT | whole INPUT" >&2
    exit 2
    ;;
esac
