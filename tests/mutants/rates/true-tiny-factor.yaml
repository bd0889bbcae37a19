id: true-tiny-factor
extends: gd-convex
notes: >
  The bound of gd-convex is at most R^2/(4*h*T), so C = 2.5e8 serves.
claim:
  bound: O(1e-9*R^2/(h*T))
proof: null
