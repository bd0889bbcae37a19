id: decentralized-gd-slip
extends: decentralized-gd
notes: >
  The spread of the nodes has sqrt(gap) where it should have gap.
define:
  spread: h*D/sqrt(gap)
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[1]], [[1]]], centers: [1, -1], x0: [0], network: {kind: matrix, weights: [[0.9995, 0.0005], [0.0005, 0.9995]]}}
    parameters: {h: 0.0001, T: 2000}
    expect: violated
