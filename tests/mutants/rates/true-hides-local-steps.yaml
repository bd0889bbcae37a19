id: true-hides-local-steps
extends: local-gd
notes: >
  This is the bound of local-gd with C = 24*H^2. The constant does grow with H, which is hidden.
claim:
  bound: 2*R^2/(h*T) + O(h^2*s2*L_max)
  hides:
  - H
proof: null
