id: fista-slip
extends: fista
notes: >
  The bound has T + 2 where it should have T + 1.
claim:
  bound: 2*L*R^2 / (T + 2)^2
proof: null
checks:
  - problem: {family: separable, shape: huber, x0: [3], regularizer: {kind: box, low: 1}}
    parameters: {T: 1}
    expect: violated
