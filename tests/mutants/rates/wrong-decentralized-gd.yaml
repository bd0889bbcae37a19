id: wrong-decentralized-gd
extends: decentralized-gd
notes: >
  The spread needs 1/gap. Take two unit parabolas centered at 1 and -1, joined by an edge of weight gap/2, with x0 =
  0, h = gap and T = 2/gap. The measure is near 1/2, so measure over bound grows like (1/gap)^(1/2).
claim:
  bound: c3^T * R + O(h*D/sqrt(gap))
  hides:
  - mu
  - L_max
  - L_mean
  - m
proof: null
