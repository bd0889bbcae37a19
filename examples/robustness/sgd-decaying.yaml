id: sgd-decaying
extends: sgd-constant.yaml
title: SGD with the decaying step eta/(b0*sqrt(k + 1))
source: The proof line of sgd-nonconvex, summed over steps that decay
notes: The steps sum to at least h*sqrt(T), and their squares to at most h^2*(1 + log(T)).

method:
  step: |
    x = x - h/sqrt(k + 1) * sample(x)

claim:
  over: min 0..T-1
  bound: (2*Delta/h + L*h*sigma^2*(1 + log(T))) / ((2 - L*h)*sqrt(T))

proof: null

checks:
  - name: a quadratic with Gaussian noise
    problem: {family: separable, shape: quadratic, x0: [10], noise: {kind: gaussian, sigma: 1}}
    parameters: {eta: 1, b0: 10, T: 200}
