id: wrong-frank-wolfe
extends: frank-wolfe
notes: >
  The true rate is 1/T. Take norm(x)^2/2 on the simplex in dimension d = 4*T, from a vertex. The iterate has at most T
  + 1 entries that are not zero, so measure over bound grows like T^(1/2), with d growing too.
claim:
  bound: O(L*D^2/T^1.5)
proof: null
