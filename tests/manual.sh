#!/usr/bin/env bash
# Runs the manual's examples that are not console blocks, from their own text: manual.sh BUILD
set -euo pipefail
build=$(realpath "$1")
top=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PATH=$build:$PATH

# block FILE LANGUAGE TEXT: the fenced block that holds that text.
block() {
    awk -v fence='```'"$2" -v wanted="$3" '
        $0 == fence { inside = 1; text = ""; next }
        inside && $0 == "```" { inside = 0; if (index(text, wanted)) { printf "%s", text; found = 1; exit } }
        inside { text = text $0 "\n" }
        END { exit !found }' "$top/$1"
}

echo "the README's pipeline"
printf 'id,city,country,qty,price\n1,Köln,DE,2,761.95\n2,Bonn,DE,1,5\n3,Lyon,FR,1,500\n' | gzip >orders.csv.gz
block README.md sh "genpipe read" >pipeline.sh
bash -e pipeline.sh
diff "$top/examples/main_job.out" out.csv

echo "the stage in docs/architecture.md"
block docs/architecture.md c "GP_GENERATOR(every" >every.c
cat >>every.c <<'END'
int main(void)
{
    gp_gen *job = gp_register(gp_pipeline(gp_every_stage.example), &gp_every_stage);
    return gp_run(job) != GP_DONE;
}
END
"$build/libtool" --silent --mode=link cc -std=c11 -include "$build/config.h" -I"$top" every.c \
    "$build/libcore.la" -pthread -o every
./every | diff <(printf 'n\n0\n5\n') -

echo "the benchmark commands in docs/performance.md"
grep '^    make bench' "$top/docs/performance.md" | sed "s|FILE=mine|FILE=$scratch/orders|" >commands
[[ $(wc -l <commands) == 2 ]]
cd "$build"
INPUTS=$scratch/data MAKEFLAGS=-s bash -e "$scratch/commands" >/dev/null
