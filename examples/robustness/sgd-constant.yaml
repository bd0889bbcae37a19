id: sgd-constant
extends: sgd-nonconvex
title: SGD with the constant step eta/b0

parameters:
  eta: {type: positive, about: step scale}
  b0: {type: positive, about: what the step is divided by}
  h: {type: positive, about: step size, default: eta/b0}
tune: b0

checks:
  - name: a nonconvex function with Gaussian noise
    problem: {family: separable, shape: cauchy, x0: 2, dim: 5, noise: {kind: gaussian, sigma: 1}}
    parameters: {eta: 1, b0: 10, T: 200}
