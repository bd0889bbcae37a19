id: fast-extragradient-start
title: The potential of fast extragradient, said to be zero after one step
source: Lee and Kim (2021), Fast extra gradient methods, proof of Theorem 4.1, in the anonymous submission
notes: >
  A typo. The proof has 0 = V_1 >= V_k. It is V_0 that is zero, and Lemma 7.1 gives V_k <= V_0, so the theorem stands.
  The measure is the size of V_1 at rho = 0. The published paper could not be compared, and may not have this. For the
  repair, see examples/papers/fast-extragradient.yaml.

assume: [lipschitz, monotone]

require:
  - L > 0

method:
  step: |
    x = x - op(x)/L

claim:
  measure: abs(norm(op(x))^2/(2*L) - dot(op(x), x0 - x))
  over: at 1
  holds: always
  bound: 0

checks:
  - name: a start along the flatter axis
    problem: {family: linear-operator, matrices: [[[1, 0], [0, 0.5]]], x0: [0, 1]}
    expect: violated
