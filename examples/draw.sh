#!/bin/sh
# Draws the pictures of docs/choosing.md and docs/experiments.md into a folder. The arguments are the binary and the folder.
set -u
binary=$1
folder=$2

# Each command runs methods where their theorems do not apply, so it exits with 3.
draw() {
    name=$1
    shift
    "$binary" verify "$@" --run-anyway --plot "$folder/$name.svg" >/dev/null
    [ $? -eq 3 ] || exit 1
}

draw heat-map 3.1 T=200 alpha=0.01..3:9 eta=0.1..30:6 --problem examples/cosh.yaml --runs 1024
draw robustness 2.1 examples/robustness --problem examples/robustness/gaussian.yaml b0=1e-4..1e4:17 eta=1 T=2000 --runs 32
draw clipping 3.1 3.2 sgd-nonconvex incremental-gradient --problem examples/cosh.yaml \
    alpha=1e-4..10:21 h=1e-4..10:21 T=1000 3.2.T=250 incremental-gradient.T=250 --runs 1024
