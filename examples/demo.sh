#!/bin/sh
# A tour of boundcheck. The argument is the binary to run.
set -eu
binary=$1

# Shows a command and runs it. The first argument is the exit code that it should give.
show() {
    wanted=$1
    printf '\n\n# %s\n' "$2"
    shift 2
    printf '$ boundcheck %s\n\n' "$*"
    status=0
    "$binary" "$@" || status=$?
    [ "$status" -eq "$wanted" ] || { echo "expected exit code $wanted, got $status" >&2; exit 1; }
}

show 0 'The admissible steps of clipped SGD, the best one, and its bound.' \
    compute 3.1 L0=1 L1=1 c1=0.9 c2=0.5 Delta=10 eta=1 T=1000
show 0 'The same theorem on thousands of seeded runs.' \
    verify clip-sgd
show 0 'Its proof, for all values and every T.' \
    prove 3.1
show 1 'A false theorem, which lacks a factor of 2, is caught.' \
    verify examples/missing-factor.yaml
show 0 'AdaGrad-Norm on the Wisconsin diagnostic data.' \
    verify 2.1 --data examples/wdbc.csv --loss logistic --standardize
show 0 'Which of three methods needs the fewest steps on that data.' \
    compute gd-nonconvex sgd-nonconvex 2.1 --target 0.01 --data examples/wdbc.csv --loss logistic --standardize
show 3 'On the same data, an assumption of the clipping theorem fails.' \
    verify 3.1 --data examples/wdbc.csv --loss logistic --standardize
