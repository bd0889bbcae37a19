id: extragradient-comonotone-slip
extends: extragradient-comonotone
notes: >
  The bound has T^2 where it should have T.
claim:
  bound: 28*R^2 / (T^2*h^2 + 320*h*rho)
proof: null
checks:
  - problem: {family: linear-operator, matrices: [[[0, 1], [-1, 0]]], x0: [1, 0]}
    parameters: {h: 0.07, T: 200}
    expect: violated
