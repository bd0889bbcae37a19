id: clip-sgd-heavy-tails-slip
extends: clip-sgd-heavy-tails
notes: >
  The step limit that depends on the noise is left out.
require:
- h <= 1/(80*L*ell)
- T >= 1
proof: null
checks:
  - problem: {family: separable, shape: quadratic, x0: [1], noise: {kind: spike, sigma: 2000, q: 1e-6}}
    parameters: {p: 2, h: 1/750, delta: 0.5, T: 1200}
    expect: violated
