id: wrong-triple-momentum
extends: triple-momentum
notes: >
  A factor of the condition number is missing. On the steep axis of a quadratic with curvatures mu and L, at any fixed
  T, measure over bound grows like (L/mu)^1.
claim:
  bound: O(rho^(2*T)*L*R^2)
proof: null
