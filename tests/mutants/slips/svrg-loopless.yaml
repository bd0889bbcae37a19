id: svrg-loopless-slip
extends: svrg-loopless
notes: >
  The rate drops the arm 1 - p/2, which pays for stale snapshots.
define:
  q: 1 - h*mu
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[1]], [[1]]], centers: [-1, 1], x0: [10]}
    parameters: {p: 0.01, T: 5}
    expect: violated
