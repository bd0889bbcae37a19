id: proximal-gradient-convex-slip
extends: proximal-gradient-convex
notes: >
  Steps up to 2/L are allowed, where the limit should be 1/L.
require:
- h < 2/L
- T >= 1
proof: null
checks:
  - problem: {family: separable, shape: quadratic, x0: [1], regularizer: {kind: l1, weight: 0.001}}
    parameters: {h: 1.9, T: 4}
    expect: violated
