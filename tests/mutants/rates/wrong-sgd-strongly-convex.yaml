id: wrong-sgd-strongly-convex
extends: sgd-strongly-convex
notes: >
  The floor needs h. Take two unit parabolas centered at 1 and -1, x0 = 0 and T = 2/h. The measure is near h/2, so
  measure over bound grows like (1/h)^1 as h tends to 0.
claim:
  bound: (1 - h*mu)^T * R^2 + O(h^2*s2/mu)
  hides:
  - mu
  - L_max
proof: null
