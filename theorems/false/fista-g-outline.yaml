id: fista-g-outline
title: The outline of FISTA-G's proof, with a factor L too many
source: Lee, Park and Ryu (2021), A geometric structure of acceleration, the outline of the proof of Theorem 1
notes: >
  A typo. The outline ends with 33*L/(K + 2)^2 times the first gap, where the appendix rightly has 33/(K + 2)^2. This is
  the case K = 1, in which phi_0 = 2 + sqrt(3) and the weight on the left is (3 - sqrt(3))/2. The theorem's constant
  264*L is the one that follows from the appendix. Only one conversion of the paper was read. For the repair, see
  examples/papers/fista-g.yaml.

assume: [bounded-below, smooth, convex, regularizer]

define:
  F(v): f(v) + reg(v)
  plus(v): prox(v - grad(v)/L, 1/L)

require:
  - L > 0

method:
  step: |
    x = plus(x) + (plus(x) - x)/(1 + sqrt(3))

claim:
  measure: (3 - sqrt(3))/2*(F(x0) - F(plus(x)))
  over: at 1
  holds: always
  bound: 33*L/9*Delta

checks:
  - name: a flat quadratic
    problem: {family: quadratic, matrices: [[[0.1]]], x0: [1]}
    expect: violated
