id: projected-subgradient-slip
extends: projected-subgradient
notes: >
  The bound counts T + 1 points where the average has T.
claim:
  bound: R^2/(2*(T + 1)*h) + gamma^2*h/2
proof: null
checks:
  - problem: {family: max-affine, slopes: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], regularizer: {kind: box, low: 0, high: 1}, xstar: [0, 0, 0, 0], x0: [1, 1, 1, 1]}
    parameters: {h: 1, T: 4}
    expect: violated
