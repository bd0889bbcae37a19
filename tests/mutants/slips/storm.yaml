id: storm-slip
extends: storm
notes: >
  The bound is divided by T where it should be divided by sqrt(T).
claim:
  bound: (sqrt(2*M)*(w + 2*T*sigma^2)^(1/6) + 2*M^(3/4)) / T
proof: null
checks:
  - problem: {family: separable, shape: huber, x0: [37]}
    parameters: {T: 1000}
    expect: violated
