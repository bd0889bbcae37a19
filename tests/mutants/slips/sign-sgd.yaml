id: sign-sgd-slip
extends: sign-sgd
notes: >
  The noise term 2*sigma_sum is dropped.
claim:
  bound: (sqrt(L_sum)*(Delta + 1/2)) / sqrt(T)
proof: null
checks:
  - problem: {family: separable, shape: quadratic, x0: [0], noise: {kind: two-point, sigma: 10}}
    parameters: {T: 3}
    expect: violated
