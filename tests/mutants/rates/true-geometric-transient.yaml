id: true-geometric-transient
extends: gd-pl
notes: >
  By gd-pl the measure is at most exp(-h*mu*T)*Delta, so C = (3/(e*h*mu))^3 serves. Measure over bound grows like T^3
  until T is near 1/(h*mu).
require:
- h <= 1/L
- mu <= L
- mu > 0
claim:
  bound: O(Delta/T^3)
  hides:
  - h
  - mu
proof: null
