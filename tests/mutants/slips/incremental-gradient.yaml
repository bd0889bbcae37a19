id: incremental-gradient-slip
extends: incremental-gradient
notes: >
  The floor is that of a random order, with m/2 where it should have m^2/4.
define:
  floor_term: h^2*L_max*m*s2 / (2*mu_min)
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]]], centers: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1], x0: [0]}
    parameters: {h: 0.03, T: 10}
    indices: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24]
    expect: violated
