id: halpern-slip
extends: halpern
notes: >
  The weights of the anchor are counted from k + 1 where they should be counted from k + 2.
method:
  step: |
    x = x0/(k + 1) + k/(k + 1) * N(x)
proof: null
checks:
  - problem: {family: linear-operator, matrices: [[[1, 1], [-1, 1]]], x0: [1, 0]}
    parameters: {T: 10}
    expect: violated
