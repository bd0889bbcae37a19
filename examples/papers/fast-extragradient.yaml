id: fast-extragradient
title: The fast extragradient method
source: Lee and Kim (2021), Fast extra gradient methods for smooth structured nonconvex-nonconcave minimax problems, Theorem 4.1
notes: >
  Read in a Markdown conversion of the anonymous submission to NeurIPS 2021. It has no appendix, so Lemma 7.1 is here
  with its hypotheses and its conclusion, but not its proof. The paper's rho is r = -rho, and its positive values are
  not covered. The copy has 0 = V_1 for 0 = V_0, which is repaired here: see fast-extragradient-start.

assume: [solution, lipschitz, comonotone]

parameters:
  T: {type: count, about: number of updates}

define:
  r: -rho
  c: 1/L + 2*r
  beta(n): 1/(n + 1)
  V: (k^2/2*c - k*r)*norm(op(x))^2 - k*dot(op(x), x0 - x)

require:
  - L > 0
  - r > -1/(2*L)
  - T >= 1

method:
  step: |
    anchored = x + (x0 - x)/(k + 1)
    y = anchored - (1 - 1/(k + 1))*c*op(x)
    x = anchored - op(y)/L - (1 - 1/(k + 1))*2*r*op(x)

claim:
  measure: norm(op(x))^2
  over: at T
  holds: always
  bound: 4*R^2/(c^2*T^2)

proof:
  Lemma 7.1, the coefficients: (1 - beta(k + 1))/(2*beta(k + 1))*c - r <= c/(2*beta(k)) - r
  Lemma 7.1, Lipschitz: norm(next(op(x)) - op(y)) <= L*norm(next(x) - y)
  Lemma 7.1, comonotone: dot(next(op(x)) - op(x), next(x) - x) >= r*norm(next(op(x)) - op(x))^2
  Lemma 7.1: next(V) <= V
  the weight a: k*(1 - beta(k))/(2*beta(k))*c - k*r == k^2/2*c - k*r
  the potential starts at zero: k > 0 or 0 == V
  the potential is not positive: 0 >= V
  rearranged: k^2/2*c*norm(op(x))^2 <= k*dot(op(x), x0 - x) + k*r*norm(op(x))^2
  by comonotonicity: k*dot(op(x), x0 - xstar) + k*dot(op(x), xstar - x) + k*r*norm(op(x))^2 <= k*dot(op(x), x0 - xstar)
  Cauchy and Schwarz: k*dot(op(x), x0 - xstar) <= k*norm(op(x))*norm(x0 - xstar)

checks:
  - name: the worst case, a rotation
    problem: {family: linear-operator, matrices: [[[0, 1], [-1, 0]]], x0: [1, 0]}
    parameters: {T: 6}
  - name: a rotation that pushes outward
    problem: {family: linear-operator, matrices: [[[-0.28, 0.96], [-0.96, -0.28]]], x0: [1, 0]}
    parameters: {T: 20}
