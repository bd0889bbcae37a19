id: subgradient-linear-decay
title: The last iterate under linearly decaying steps
source: Zamani and Glineur (2023); Defazio, Cutkosky, Mehta and Mishchenko (2023)
notes: >
  The last iterate meets the bound that subgradient has for the best one: compare subgradient-last-iterate. The best h
  is R/(gamma*sqrt(T + 1)), which gives the papers' gamma*R/sqrt(T + 1). The schedule and the bound agree with Su
  Jianlin's exposition of the second paper, and could not be compared with the papers. The potential is that of
  schedule-free-sgd with a growing beta. Only the proof needs z, which takes the same gradients with a constant step.

assume: [minimizer, convex, bounded-gradient]

parameters:
  h: {type: positive, about: step size before the decay}
  T: {type: count, about: number of updates}
tune: h

define:
  average: z + (T + 1)/(k + 1) * (x - z)
  V: (k + 1)*(f(average) - fstar) + norm(z - h*grad(x) - xstar)^2/(2*h)

method:
  init: |
    z = x
  step: |
    g = grad(x)
    x = x - h * (T - k)/(T + 1) * g
    z = z - h * g

claim:
  measure: f(x) - fstar
  over: at T
  holds: always
  bound: R^2/(2*(T + 1)*h) + gamma^2*h/2

proof:
  the potential grows slowly: k >= T or next(V) <= V + gamma^2*h/2

checks:
  - name: a narrow valley
    problem: {family: max-affine, slopes: [[0, 0], [0.3, 0.9], [0.4, -0.9]], xstar: [0, 0], x0: [1, 0]}
    parameters: {h: 0.01, T: 100}
  - name: the worst case, the largest of four coordinates
    problem:
      family: max-affine
      slopes: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
      xstar: [0, 0, 0, 0]
      x0: [1, 1, 1, 1]
    parameters: {h: 1, T: 3}
