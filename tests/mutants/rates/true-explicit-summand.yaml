id: true-explicit-summand
extends: sgd-strongly-convex
notes: >
  This is the bound of sgd-strongly-convex with C = 2. The explicit summand can exceed the other by any factor, and is
  nearly attained.
claim:
  bound: (1 - h*mu)^T * R^2 + O(h*s2/mu)
proof: null
