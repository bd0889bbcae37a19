id: polyak-quartic-constant
title: The curvature of a quartic, with L0 for L0/2
source: Takezawa, Bao, Sato, Niwa and Yamada (2024), Parameter-free clipped gradient descent meets Polyak, proof of Proposition 3
notes: >
  A typo. The first line of the last display ends in L0, and is said to equal the second, which ends in L0/2. This is
  that equality, read as an upper bound. With L0/2 in the first line both steps hold, and the proposition is untouched.
  Two conversions of the paper agree.

parameters:
  L0: {type: positive, about: constant part of the curvature}
  L1: {type: positive, about: part that grows with the gradient}
  t: {type: real, about: the point}

claim:
  measure: L0*L1^2/6*(L1/6*t^2 + 3/(2*L1))*abs(t) + L0
  bound: L1/2*abs(L0*L1^2/18*t^3 + L0/2*t) + L0/2

checks:
  - name: the minimizer
    parameters: {L0: 1, L1: 1, t: 0}
    expect: violated
