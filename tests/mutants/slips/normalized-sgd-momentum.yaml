id: normalized-sgd-momentum-slip
extends: normalized-sgd-momentum
notes: >
  The term for the lag of the average is dropped.
claim:
  bound: Delta/(h*T) + L*h/2 + noise_term
proof: null
checks:
  - problem: {family: separable, shape: quadratic, x0: [1.03]}
    parameters: {h: 0.1, a: 0.01, T: 200}
    expect: violated
