id: true-huge-factor
extends: fista
notes: >
  The bound of fista is at most 2*L*R^2/T^2, so C = 2e-12 serves.
claim:
  bound: O(1e12*L*R^2/T^2)
proof: null
