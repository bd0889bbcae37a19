id: wrong-local-gd
extends: local-gd
notes: >
  The drift term needs H^2. Take two parabolas with curvatures 1 and 0.01 and centers 1 and -100, x0 = 0, h = 1/(4*H)
  and T = 40*H. The measure tends to a constant, so measure over bound grows like H^1.
claim:
  bound: O(R^2/(h*T) + h^2*s2*H*L_max)
proof: null
