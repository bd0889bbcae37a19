id: sgd-pl-slip
extends: sgd-pl
notes: >
  The step limit is 1/L_max, which is too long by the condition number.
require:
- h <= 1/L_max
- mu <= min(L, L_max)
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[1, 0.1], [0.1, 0.01]], [[1, -0.1], [-0.1, 0.01]]], x0: [0, 1]}
    parameters: {h: 0.99, T: 3}
    expect: violated
