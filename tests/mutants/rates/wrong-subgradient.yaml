id: wrong-subgradient
extends: subgradient
notes: >
  The second term needs h. Take abs(x) from x0 = h/2 with T = 1/h, where the iterates go to and fro. The measure is
  h/2, so measure over bound grows like (1/h)^(1/2) as h tends to 0, with T and R moving too.
claim:
  bound: O(R^2/(h*T) + gamma^2*h^1.5)
  hides:
  - gamma
proof: null
