id: fista
title: FISTA, the fast proximal gradient method
source: Beck and Teboulle (2009), Theorem 4.4
notes: >
  The potential gives L*R^2/(2*t^2) with the last step's t, as in PEPit's documentation, and that t is at least
  (T + 1)/2. A linear function on a half-line reaches 0.68 of the bound at T = 5, which is the worst case by PEPit's
  solver, and 0.95 at T = 100. The gradient is taken at y, which may lie where reg is infinite.

assume: [minimizer, smooth, convex, regularizer]

parameters:
  T: {type: count, about: number of updates}

define:
  grow(s): (1 + sqrt(1 + 4*s^2))/2
  V: 2*t*(t - 1)*(f(x) + reg(x) - fstar) + L*norm(x + t*(y - x) - xstar)^2

require:
  - T >= 1
  - L > 0

method:
  init: |
    y = x
    t = 1
  step: |
    p = x
    x = prox(y - grad(y)/L, 1/L)
    y = x + (t - 1)/grow(t) * (x - p)
    t = grow(t)

claim:
  measure: f(x) + reg(x) - fstar
  over: at T
  holds: always
  bound: 2*L*R^2 / (T + 1)^2

proof:
  the potential falls: next(V) <= V
  the weights grow: (k + 2)/2 <= t
  the gap's weight is large: k == 0 or (k + 1)^2 <= 4*t*(t - 1)

checks:
  - name: an ill-conditioned lasso
    problem:
      family: quadratic
      matrices: [[[10, 3], [3, 1]]]
      centers: [[-2, 9]]
      regularizer: {kind: l1, weight: 0.1}
      x0: [3, -10]
    parameters: {T: 100}
  - name: near the worst case, a slope on a half-line
    problem: {family: separable, shape: huber, regularizer: {kind: box, low: 1}, x0: [2686]}
    parameters: {T: 100}
