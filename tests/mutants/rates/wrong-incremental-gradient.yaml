id: wrong-incremental-gradient
extends: incremental-gradient
notes: >
  The floor needs m^2. Take m unit parabolas, half centered at 1 and half at -1, in that order, with x0 = 0, h = 1/m
  and T = 10. The measure tends to a constant, so measure over bound grows like m^1.
claim:
  bound: q^T * R^2 + O(h^2*L_max*m*s2/mu_min)
proof: null
