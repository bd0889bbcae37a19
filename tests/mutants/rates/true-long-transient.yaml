id: true-long-transient
extends: heavy-ball-convex
notes: >
  The bound of heavy-ball-convex is at most L*R^2/(2*T), so C = 5e5 serves. On Huber functions, measure over bound
  grows like T until T is near 1e6, and then levels off.
claim:
  bound: O(L*R^2*(1/T^2 + 1e-6/T))
proof: null
