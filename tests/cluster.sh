#!/usr/bin/env bash
# Runs examples/cluster under its engines, against the single run: cluster.sh BUILD [parallel|spark]...
#
# It installs Debian's parallel and Java. Unless spark-submit is on PATH, micromamba installs
# conda-forge's pyspark 4 in BUILD/spark.
set -euo pipefail
build=$(realpath "$1")
shift
top=$(realpath "$(dirname "$0")/..")
examples=$top/examples/cluster
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PATH=$build:$PATH LC_ALL=C.UTF-8

# More than 9, so that an order by name would show.
shares=12
# What a shell, parallel or genpipe could take for syntax.
awkward="-it's \"ü\" {} {= 1 =} \$(exit 1); *"

fail() {
    echo "FAILED: $1" >&2
    tail -n 40 log >&2
    exit 1
}

under_parallel() {
    "$examples/parallel.sh" "$shares" "$1" "$2" --jobs 2
}

# Two executors, each a process of its own with one core. No task starts until both are there.
# The master's and workers' status pages have no switch, so they ask for a key that nobody keeps.
configure_spark() {
    export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1 SPARK_LOCAL_DIRS=$scratch
    mkdir events
    cat >spark.conf <<END
spark.master local-cluster[2,1,1024]
spark.cores.max 2
spark.scheduler.minRegisteredResourcesRatio 1
spark.scheduler.maxRegisteredResourcesWaitingTime 300s
spark.driver.host 127.0.0.1
spark.ui.enabled false
spark.ui.filters org.apache.spark.ui.JWSFilter
spark.org.apache.spark.ui.JWSFilter.param.secretKey $(head -c 48 /dev/urandom | basenc --base64url)
spark.eventLog.enabled true
spark.eventLog.dir $scratch/events
spark.eventLog.compress false
spark.eventLog.rolling.enabled false
END
}

under_spark() {
    spark-submit --properties-file spark.conf "$examples/spark.py" "$shares" "./$1" "./$2"
}

# gives_the_single_result ENGINE INPUT
gives_the_single_result() {
    rm -f -- "$awkward.out"
    "under_$1" "$2" "$awkward.out" >log 2>&1 || fail "$1 did not finish"
    cmp -- single.csv "$awkward.out" || fail "$1 differs from the single run"
    echo "$1: $shares shares of a .${2##*.} file give the single run's result"
}

fails_with_a_share() {
    if "under_$1" damaged.csv unwanted.csv >log 2>&1 || [[ -e unwanted.csv ]]; then
        fail "$1 went on after a share had failed"
    fi
    grep -qE "$2" log || fail "$1 failed for another reason"
    echo "$1: a failed share fails the job"
}

check_parallel() {
    "$top/build-aux/install-packages.sh" parallel
    gives_the_single_result parallel "$awkward.csv"
    gives_the_single_result parallel "$awkward.csv.gz"
    fails_with_a_share parallel 'price is "n/a"'
}

check_spark() {
    local executors
    command -v java >/dev/null || "$top/build-aux/install-packages.sh" default-jre-headless
    if ! command -v spark-submit >/dev/null; then
        [[ -d $build/spark ]] || micromamba create -y -q -p "$build/spark" -c conda-forge 'pyspark>=4'
        PATH=$PATH:$build/spark/bin
        export PYSPARK_PYTHON=$build/spark/bin/python
        SPARK_HOME=$("$PYSPARK_PYTHON" "$build/spark/bin/find_spark_home.py")
        export SPARK_HOME
    fi
    configure_spark
    gives_the_single_result spark "$awkward.csv.gz"
    executors=$(grep -h '"SparkListenerTaskEnd"' events/* | grep -o '"Executor ID":"[0-9]*"' | sort -u | wc -l)
    ((executors == 2)) || fail "the shares ran on $executors executors"
    echo "spark: both executors ran shares"
    fails_with_a_share spark 'Pipe function.*exited with error code 1'
}

"$build/bench/make-data" orders 8000000 >"$awkward.csv"
genpipe read -- "$awkward.csv" ! write -- "$awkward.csv.gz"
genpipe read -- "$awkward.csv" ! map 'price = if(row() > 30000 and row() < 30020, "n/a", price)' \
    ! write damaged.csv
"$examples/job.sh" whole "$awkward.csv" >single.csv
(($(wc -l <single.csv) > 100))

(($# > 0)) || set -- parallel spark
for engine; do
    "check_$engine"
done
