id: polyak-radius
title: Relaxed smoothness within the radius 1/L0
source: Takezawa, Bao, Sato, Niwa and Yamada (2024), Parameter-free clipped gradient descent meets Polyak, Lemma 6
notes: >
  A typo. The gradients at two points within 1/L0 of each other are said to differ by at most 2*(L0 + L1*norm(grad(x)))
  times the distance. The radius should be 1/L1, as in the paper's Assumption 2. Two conversions of the paper agree on
  1/L0. The lemma serves only Proposition 3, on a test function, which needs the radius 1/L1. No theorem is touched.

assume: [relaxed-smooth]

parameters:
  y: {type: vector, about: the other point}

require:
  - L0 > 0
  - norm(x - y) <= 1/L0

claim:
  measure: norm(grad(x) - grad(y))
  bound: 2*(L0 + L1*norm(grad(x)))*norm(x - y)

checks:
  - name: the exponential
    problem: {family: separable, shape: exp, x0: [0]}
    parameters: {L0: 0.25, L1: 1, y: 4}
    expect: violated
