id: fista-g
title: FISTA-G, for a small gradient mapping
source: Lee, Park and Ryu (2021), A geometric structure of acceleration and its role in making gradients small fast, Theorem 1, by way of Theorem 6
notes: >
  Read in a Markdown conversion of the NeurIPS paper with its appendix. The potential uses the last point, so init runs
  the whole method once to find it. The projection t of that point is replaced by the point itself, which changes no
  inner product. The paper's phi_k is back(T + 1 - k). The least subgradient cannot be stated, so Lemma 8 is given for
  the one that its proof names. Lemmas 9 and 10 are cited results, and are stated without their proofs. One form of the
  recursion for a is garbled in the copy and left out, as are the three displays that cancel factors in the product of
  the c. The outline ends with 33*L for 33, which is repaired here: see fista-g-outline. The appendix twice has x_k for
  x_K in the last potential.

assume: [bounded-below, smooth, convex, regularizer]

parameters:
  T: {type: count, about: number of updates}

define:
  grow(p, q): (q^2 - p*q + 2*p^2 + (p - q)*sqrt(q^2 + 3*p^2))/(p + q)
  back(n): if(n == 0, 0, if(n == 1, 1, grow(back(n - 1), back(n - 2))))
  phi(n): back(T + 1 - n)
  tau(n): 2*phi(n - 1)/(phi(n - 1) - phi(n))^2
  a(n): (back(n + 2) - back(n + 1))^2/(2*back(n + 2))
  b(n): a(n + 1)/a(n)
  c(n): 1/(b(n) - 1)
  F(v): f(v) + reg(v)
  plus(v): prox(v - grad(v)/L, 1/L)
  y: plus(x)
  G: L*(x - y)
  z: (phi(k)*x - phi(k + 1)*p)/(phi(k) - phi(k + 1))
  inner: norm(G)^2/(2*L) + F(y) - F(last) - dot(G, x - p)
  cross: dot(z - p, z - last)/phi(k)
  U: tau(k)*inner + L*cross
  rise: tau(k + 1) - tau(k)
  w: tau(k)*phi(k) - tau(k + 1)*phi(k + 1)
  both: tau(k + 1)*(next(F(y)) - F(y) - next(dot(G, x - p)) + next(norm(G)^2)/(2*L)) + rise*(F(y) - F(last) - dot(G, x - last) + norm(G)^2/(2*L))
  rest: -dot(G, tau(k + 1)*y - tau(k)*p - rise*last) - tau(k + 1)/(2*L)*norm(G)^2
  e1: dot(y - x, rise*(y - last) + tau(k)*(y - p) - tau(k + 1)/2*(y - x))
  e2: dot(y - x, rise*((next(z) - last) - (next(z) - z) - (z - x) + (y - x)) + tau(k)*((x - p) + (y - x)) - tau(k + 1)/2*(y - x))
  e3: dot(y - x, rise*(next(z) - last) - rise*(w - 1)*(y - x) + tau(k)*(y - x) - tau(k + 1)/2*(y - x) - rise*(z - x) + tau(k)*(phi(k)/phi(k + 1) - 1)*(z - x))
  e4: dot(y - x, rise*(next(z) - last) + w/phi(k + 1)*(z - x))
  e5: (dot((next(z) - y) - (z - x), next(z) - last) + dot(next(z) - z, z - x))/phi(k + 1)
  factor: (c(1) - 1)*(c(0) - 1)/(c(1)*c(0)*(c(0)^2 - 1))

require:
  - L > 0
  - T >= 1

method:
  init: |
    v = x
    p = x
    for j in 0..T-1 {
      u = plus(v)
      v = u + (phi(j + 1) - phi(j + 2))/(phi(j) - phi(j + 1))*(u - p)
      p = u
    }
    last = plus(v)
    p = x
  step: |
    u = plus(x)
    x = u + (phi(k + 1) - phi(k + 2))/(phi(k) - phi(k + 1))*(u - p)
    p = u

claim:
  measure: 4*norm(G)^2
  over: at T
  holds: always
  bound: 264*L*Delta/(T + 2)^2

proof:
  Lemma 8: norm(grad(y) + G - grad(x)) <= 2*norm(G)
  Lemma 9: k > 0 or norm(G)^2/(2*L) <= F(x) - F(y)
  Lemma 10, twice: k >= T or 0 >= both
  regrouped: k >= T or both == tau(k + 1)*next(inner) - tau(k)*inner + rest
  (i): k >= T or rest/L == e1
  (ii): k >= T or e1 == e2
  (iii): k >= T or e2 == e3
  (iv): k >= T or e3 >= e4
  (v): k >= T or e4 == e5
  (vi): k >= T or e5 == next(cross) - cross
  (7): k >= T or tau(k + 1)/2 - w*rise >= 0
  (8): k >= T or w == phi(k + 1)*rise + 1 == phi(k)/(phi(k) - phi(k + 1))
  the potential falls: k >= T or next(U) <= U
  last potential: k < T or U == norm(G)^2/(2*L)
  first potential: k > 0 or U == tau(0)*(norm(G)^2/(2*L) + F(y) - F(last))
  first potential bounded: k > 0 or U <= tau(0)*(F(x0) - F(last)) <= tau(0)*Delta
  end of the outline: k > 0 or tau(0)*(F(x0) - F(last)) <= 33/(T + 2)^2*Delta
  phi from tau: k >= T or phi(k + 1) == (tau(k + 1)/(2*rise) - 1)/rise
  recursion for a: a(k + 2) == a(k + 1) + (a(k + 1) - a(k))*a(k + 1)/sqrt(a(k + 1)^2 - a(k + 1)*a(k) + a(k)^2)
  recursion for b: b(k + 1) == 1 + 1/sqrt(1 + 1/(sqrt(b(k)) - sqrt(1/b(k)))^2)
  recursion for c: c(k + 1)^2 == c(k)^2 + c(k) + 1
  c grows: c(k + 1) >= c(k) + 1/2 and c(k) >= (k + 3)/2
  the product: k < 1 or a(k + 1) >= (c(k) + 1)*(c(max(k - 1, 0)) + 1)/(c(k)*c(max(k - 1, 0)))*factor*(c(k + 1)^2 - 1)
  a grows: a(k + 1) >= factor*(c(k + 1)^2 - 1) >= (k + 3)^2/33
  first weight: tau(0) <= 33/(T + 2)^2

checks:
  - name: a lasso
    problem: {family: quadratic, matrices: [[[2, 1], [1, 1]]], centers: [[1, -2]], x0: [3, 4], regularizer: {kind: l1, weight: 0.5}}
    parameters: {T: 4}
  - name: flat tails
    problem: {family: separable, shape: huber, x0: [6]}
    parameters: {T: 3}
