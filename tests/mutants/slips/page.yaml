id: page-slip
extends: page
notes: >
  The step limit is 1/L_avg, whatever the probability of a full gradient.
require:
- h <= 1/L_avg
- p <= 1
- N >= 1
- T >= 1
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[2]], [[0]]], centers: [0, 0], x0: [1]}
    parameters: {h: 0.7, p: 0.001, T: 30}
    expect: violated
