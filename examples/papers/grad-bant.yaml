id: grad-bant
title: Sketched gradients weighted by a trusted one (Grad-BANT)
source: Shestakov, Aletov and Beznosikov (2026), On Johnson-Lindenstrauss transforms for Byzantine-robust optimization, Theorem 8, (15)
notes: >
  Read in a Markdown conversion of arXiv 2610.27989. This is a special case. The m components are the honest workers,
  and the trusted function is the first of them. One more worker sends the sketch of a multiple of the trusted gradient
  plus a fixed vector. The sketch keeps n random coordinates, which meets Assumptions 4 and 5 with Omega = d/n.
  Assumptions 2 and 3 are made at the iterates only. The copy loses some angle brackets, which are restored. The sum
  over steps is the claim.

assume:
  - finite-sum
  - components-smooth
  - components-bounded-below
  - mean(norm(grad(x, i) - grad(x))^2 for i in 1..m) <= delta1 + delta2*norm(grad(x))^2
  - norm(grad(x, 1) - grad(x))^2 <= eta0 + eta1*norm(grad(x))^2

parameters:
  h: {type: positive, about: step size}
  beta: {type: positive, about: momentum of the weights}
  n: {type: count, about: coordinates in a sketch, default: 1}
  delta1: {type: nonnegative, about: absolute dissimilarity}
  delta2: {type: nonnegative, about: relative dissimilarity}
  eta0: {type: nonnegative, about: absolute error of the trusted gradient}
  eta1: {type: nonnegative, about: its relative error}
  eps: {type: fraction, about: free constant of Lemma 23, default: 0.5}
  attack: {type: real, about: the attacker's multiple, default: 1}
  push: {type: vector, about: the attacker's fixed vector, default: 1}
  T: {type: count, about: number of updates}

define:
  M: m + 1
  Omega: d/n
  DE: 1 - eta1 - L_max*h*Omega*(1 + delta2)
  g0: grad(x, 1)
  g2: norm(grad(x))^2
  second: mean(norm(grad(x, i))^2 for i in 1..m)
  first_line: f(x, 1) - h*beta*m/M*dot(g0, grad(x)) + L_max*h^2*beta*Omega/(2*M)*m*second
  second_line: f(x, 1) - h*beta*m/(2*M)*((1 - eta1)*g2 - eta0) + L_max*h^2*beta*Omega*m/(2*M)*((1 + delta2)*g2 + delta1)

require:
  - DE > 0
  - beta <= 1
  - 1 <= n <= d
  - T >= 1

method:
  init: |
    for i in 1..M { w[i] = 1/M }
  step: |
    sketch = randk(0*x + 1, n)*Omega
    for i in 1..m { u[i] = sketch*grad(x, i) }
    u[M] = sketch*(attack*g0 + push)
    for i in 1..M {
      theta[i] = dot(g0, u[i]) - L_max*h/2*norm(u[i])^2
      q[i] = max(theta[i], 0)
    }
    Q = sum(q)
    old = sum(w[i]*q[i] for i in 1..M)
    for i in 1..M {
      w[i] = (1 - beta)*w[i] + beta*if(Q == 0, 1/M, q[i]/Q)
      kept[i] = if(theta[i] > 0, w[i], 0)
    }
    v = sum(kept[i]*u[i] for i in 1..M)
    gain = sum(w[i]*q[i] for i in 1..M)
    spread = sum(kept[i]*norm(u[i])^2 for i in 1..M)
    scores = sum(kept[i]*theta[i] for i in 1..M)
    squares = sum(q[i]^2 for i in 1..M)
    honest = sum(theta[i] for i in 1..m)
    x = x - h*v

claim:
  measure: g2
  over: mean 0..T-1
  holds: in expectation
  bound: 2*M*(f(x0, 1) - fstar(1))/(h*beta*m*DE*T) + (eta0 + L_max*h*Omega*delta1)/DE

proof:
  (7): second <= (1 + delta2)*g2 + delta1
  Lemma 23, the square: dot(g0, grad(x)) - eps*norm(g0)*norm(grad(x)) == (norm(g0) - eps*norm(grad(x)))^2/2 + ((1 - eps^2)*g2 - norm(g0 - grad(x))^2)/2
  (14): dot(g0, grad(x)) - eps*norm(g0)*norm(grad(x)) >= (1 - eta1 - eps^2)/2*g2 - eta0/2
  Jensen: norm(v)^2 <= spread
  smoothness: next(f(x, 1)) <= f(x, 1) - h*dot(g0, v) + L_max*h^2/2*norm(v)^2
  by Jensen: -h*dot(g0, v) + L_max*h^2/2*norm(v)^2 <= -h*scores
  no rise: -h*scores == -h*gain <= 0
  weights expanded: Q == 0 or gain == (1 - beta)*old + beta*squares/Q
  weights bounded: Q == 0 or gain >= beta*squares/Q >= beta*Q/M >= beta/M*honest
  Lemma 24: next(f(x, 1)) <= f(x, 1) - h*beta/M*honest
  mean, first: E(next(f(x, 1))) <= first_line
  mean, second: first_line <= second_line
  mean, third: second_line == f(x, 1) - h*beta*m/(2*M)*(DE*g2 - eta0 - L_max*h*Omega*delta1)

checks:
  - name: two similar workers and an attacker
    problem: {family: separable, shape: cauchy, weights: [[1, 1.2], [1.2, 1]], x0: [2, -1]}
    parameters: {h: 0.1, beta: 0.5, delta1: 0, delta2: 0.01, eta0: 0, eta1: 0.01, T: 5}
  - name: workers with different minimizers
    problem: {family: quadratic, matrices: [[[1, 0], [0, 1]], [[1, 0], [0, 1]]], centers: [[1, 0], [-1, 0]], x0: [5, 3]}
    parameters: {h: 0.25, beta: 1, delta1: 1, delta2: 0, eta0: 1, eta1: 0, attack: -1, T: 4}
