id: adam-slip
extends: adam
notes: >
  The term -log(beta2) is dropped, so the bound tends to zero.
claim:
  bound: 2*C*Delta/(h*T) + K*(log(1 + C^2/((1 - beta2)*eps))/T)
proof: null
checks:
  - problem: {family: separable, shape: huber, x0: [0.3]}
    parameters: {h: 1, beta2: 0.5, eps: 0.01, T: 600}
    expect: violated
