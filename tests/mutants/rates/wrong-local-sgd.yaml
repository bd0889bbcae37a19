id: wrong-local-sgd
extends: local-sgd
notes: >
  The noise term needs 1/m. Take m equal unit parabolas with two-point noise of size 1, x0 at the minimizer, H = 1, h
  = 1/m^2 and T = 4/h. The measure is of order h/m, so measure over bound grows like m^1, with h and T moving too.
claim:
  bound: O(R^2/(h*T) + h*sigma_local^2/m^2 + h^2*L_max*(H*sigma_local^2 + H^2*zeta^2))
proof: null
