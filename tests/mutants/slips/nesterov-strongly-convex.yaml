id: nesterov-strongly-convex-slip
extends: nesterov-strongly-convex
notes: >
  The term mu*R^2/2 of the first potential is dropped.
claim:
  bound: (1 - r)^T * Delta
proof: null
checks:
  - problem: {family: piecewise, knots: [-2, -1, 1, 2], slopes: [-1.0001, -1, 1, 1.0001], tails: linear, x0: [1000]}
    parameters: {T: 5}
    expect: violated
