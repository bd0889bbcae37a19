id: wrong-gd-convex
extends: gd-convex
notes: >
  The true rate is 1/T. On the Huber function from x0 = 2*T + 1 with h = 1, measure over bound grows like T^(1/4).
claim:
  bound: O(R^2/(h*T^1.25))
proof: null
