id: sgd-expected-smoothness-slip
extends: sgd-expected-smoothness
notes: >
  The factor growth^T is dropped.
claim:
  bound: L*C*h + 2*Delta/(h*T)
proof: null
checks:
  - problem: {family: quadratic, matrices: [[[2]], [[0]]], centers: [0, 0], x0: [1]}
    parameters: {A: 2, B: 0, h: 1.5, T: 3}
    expect: violated
