id: local-gd-slip
extends: local-gd
notes: >
  The drift term has H where it should have H^2.
claim:
  bound: 2*R^2/(h*T) + 24*h^2*s2*H*L_max
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[1]], [[0.01]]], centers: [1, -100], x0: [0]}
    parameters: {h: 1/4000, H: 1000, T: 40_000}
    expect: violated
