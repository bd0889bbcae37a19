id: diana-slip
extends: diana
notes: >
  The step limit is that of gradient descent, and ignores the compression.
require:
- a <= 1/(1 + omega)
- h <= 2/(mu_min + L_max)
- h <= a/(2*mu_min)
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[0.01, 0], [0, 1]]], x0: [0, 1], compressor: {kind: dropout, p: 0.8}}
    parameters: {h: 1.5, T: 5}
    expect: violated
