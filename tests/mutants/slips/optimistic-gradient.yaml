id: optimistic-gradient-slip
extends: optimistic-gradient
notes: >
  The step limit is that of extragradient, 1/(sqrt(2)*L), where it should be 1/(3*L).
require:
- h <= 1/(sqrt(2)*L)
proof: null
checks:
  - problem: {family: linear-operator, matrices: [[[0, 1], [-1, 0]]], x0: [1, 0]}
    parameters: {h: 0.7, T: 40}
    expect: violated
