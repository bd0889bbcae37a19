id: true-hides-dimension
extends: adam
notes: >
  This is the bound of adam with the constant max(2, d). K/d does not depend on d, and the constant does grow with d,
  which is hidden.
claim:
  bound: O(C*Delta/(h*T) + K/d*(log(1 + C^2/((1 - beta2)*eps))/T - log(beta2)))
  hides:
  - d
proof: null
