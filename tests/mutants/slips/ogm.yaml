id: ogm-slip
extends: ogm
notes: >
  The last weight is used at k = T, one step too late, and so never.
method:
  step: |
    p = y
    y = x - grad(x)/L
    u = grow(t, if(k == T, 8, 4))
    x = y + (t - 1)/u * (y - p) + t/u * (y - x)
    t = u
proof: null
checks:
  - problem: {family: separable, shape: quadratic, x0: [1]}
    parameters: {T: 5}
    expect: violated
