id: local-sgd-slip
extends: local-sgd
notes: >
  The noise term h*sigma_local^2/m is dropped.
claim:
  bound: R^2/(2*h*T) + h^2*L_max*(4*H*sigma_local^2 + 18*H^2*zeta^2)
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[1]]], centers: [0], x0: [0], noise: {kind: two-point, sigma: 1}}
    parameters: {h: 0.015, H: 1, T: 150}
    expect: violated
