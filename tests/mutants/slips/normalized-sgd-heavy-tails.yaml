id: normalized-sgd-heavy-tails-slip
extends: normalized-sgd-heavy-tails
notes: >
  The error of a batch falls like 1/sqrt(N), as if the variance were finite.
define:
  batch_error: 2*sigma_p / sqrt(N)
proof: null
checks:
  - problem: {family: separable, shape: quadratic, x0: [0], noise: {kind: spike, sigma: 1000, q: 1e-6}}
    parameters: {p: 1.01, h: 0.4, N: 2500, T: 4}
    expect: violated
