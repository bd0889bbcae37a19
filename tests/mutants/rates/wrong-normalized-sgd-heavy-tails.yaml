id: wrong-normalized-sgd-heavy-tails
extends: normalized-sgd-heavy-tails
notes: >
  The error of a batch needs N^(1 - 1/p). Take x^2/2 from x0 = 0, and a spike of probability 1/(10*N) whose common
  value has size 1, with h = N^(1/2 - 1/p) and T = 10/h. The measure is of order 1 and sigma_p of order N^(1 - 1/p),
  so for a fixed p < 2 measure over bound grows like N^(1/p - 1/2).
claim:
  bound: O(Delta/(h*T) + L*h + sigma_p/sqrt(N))
  hides:
  - p
proof: null
