id: accelerated-proximal-point-slip
extends: accelerated-proximal-point
notes: >
  The bound has T + 1 where it should have T.
claim:
  bound: R^2 / (T + 1)^2
proof: null
checks:
  - problem: {family: linear-operator, matrices: [[[0, 1], [-1, 0]]], x0: [1, 0]}
    parameters: {h: 1, T: 10}
    expect: violated
