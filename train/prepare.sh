#!/bin/sh
# Rebuilds the corpus of the shipped weights: WORK/sources, then WORK/corpus.db.
# Usage: train/prepare.sh WORK DATA, where DATA holds the test sets whose functions are left out.
set -eu
here=$(dirname "$0")
work=$1
data=$2
python "$here/fetch.py" "$work/sources"
set --
for test_set in "$data"/*/test*.jsonl.xz; do
    set -- "$@" --exclude "$test_set"
done
sscs-train --source "$work/sources" --manifest "$here/manifest.toml" "$@" --prepare "$work/corpus.db"
