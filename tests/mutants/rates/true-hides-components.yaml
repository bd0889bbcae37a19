id: true-hides-components
extends: incremental-gradient
notes: >
  This is the bound of incremental-gradient with C = L_max*m^2/(4*mu_min). The constant does grow with m, which is
  hidden.
require:
- h <= 1/L_max
- mu_min <= L_max
- mu_min > 0
claim:
  bound: q^T * R^2 + O(h^2*s2)
  hides:
  - m
  - L_max
  - mu_min
proof: null
