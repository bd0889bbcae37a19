#!/bin/sh
# Installs a wheel into a new environment outside the checkout, and uses it there with no other package and no compiler.
# Usage: try-wheel.sh WHEEL
set -eu

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
python3 -m venv "$folder/env"
cp "$1" "$folder"
cd "$folder"
env/bin/pip install --quiet --disable-pip-version-check --no-index ./*.whl

(
    PATH=$folder/env/bin
    boundcheck new mine
    boundcheck verify mine.yaml > /dev/null
    python - <<'PYTHON'
from fractions import Fraction

import boundcheck as bc

assert bc.compute("3.1", L1=1, c1=0.9, eta=1)[0].tune.max.exact == Fraction(9, 40)
assert bc.prove("gd-convex", L=1, R=1, h=1, T=1)[0].verdict == "proved"
assert bc.refute("gd-any-step", T=2, d=1, trials=300)[0].witness.iterates
assert bc.estimate(data=([[1, 0], [0, 1], [1, 1]], [0, 1, 0]), loss="logistic", epochs=1)[0].m == 3
assert bc.assert_holds("gd-convex", T=5).plot().svg.startswith("<svg")
PYTHON
)
echo "The wheel works by itself."
