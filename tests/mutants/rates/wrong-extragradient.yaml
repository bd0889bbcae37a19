id: wrong-extragradient
extends: extragradient
notes: >
  The true rate is 1/T. On the unit rotation with h = 1/sqrt(T) the measure tends to R^2/e, so measure over bound
  grows like T^(1/2). For a fixed h and a fixed linear operator the decay is geometric.
claim:
  bound: Olog(R^2/(h^2*T^1.5))
  hides:
  - L
proof: null
