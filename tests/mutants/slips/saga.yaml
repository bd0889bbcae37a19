id: saga-slip
extends: saga
notes: >
  The step size, and so the rate, has sqrt(m) where it should have m.
define:
  h: 1/(2*(mu_min*sqrt(m) + L_max))
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]], [[1]]], centers: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], x0: [1]}
    parameters: {T: 200}
    expect: violated
