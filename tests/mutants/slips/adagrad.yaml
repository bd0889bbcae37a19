id: adagrad-slip
extends: adagrad
notes: >
  The second term has sqrt(d) where it should have d.
claim:
  bound: 2*C*Delta/(h*sqrt(T)) + sqrt(d)*(4*C^2 + h*C*L) * log(1 + T*C^2/eps)/sqrt(T)
proof: null
checks:
  - problem: {family: separable, shape: huber, x0: 0.5, dim: 2000}
    parameters: {h: 20, eps: 0.04, T: 40}
    expect: violated
