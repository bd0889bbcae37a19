id: triple-momentum-slip
extends: triple-momentum
notes: >
  The constant loses a factor of the condition number L/mu.
claim:
  bound: rho^(2*T) * L*R^2 / 2
proof: null
checks:
  - problem: {family: separable, shape: quadratic, x0: [0, 1], weights: [[1, 9]]}
    parameters: {T: 4}
    expect: violated
