id: mars
title: Momentum with a scaled variance correction (MARS)
source: Shulgin, Gadaev, Khirirat and Richtárik (2026), Understanding MARS, when scaling momentum correction provably helps, Theorem 2, (14), with Lemma 4
notes: >
  Read in a Markdown conversion of the ICML paper. Samples are the components of a finite sum. The similarity (5) is
  assumed between successive iterates only, which is all that the proof uses. Lines with a full expectation are stated
  given the past, which is stronger. The language cannot state the telescoped means, (13), or the variance of the first
  estimate. The paper treats beta = 1 apart, and it is left out here.

assume:
  - bounded-below
  - smooth
  - finite-sum
  - bounded-variance
  - E(norm(c*(grad(x - eta*g, i) - grad(x, i)) - grad(x - eta*g) + grad(x))^2) <= delta^2*norm(eta*g)^2

parameters:
  c: {type: real, about: the paper's gamma}
  delta: {type: nonnegative, about: constant of similarity}
  beta: {type: fraction, about: weight of the new sample}
  eta: {type: positive, about: step size, default: 1/(L + sqrt(a))}
  theta: {type: positive, about: free constant of the proof, default: 1}
  A: {type: positive, about: free weight in the potential, default: 1}
  T: {type: count, about: number of updates}

define:
  K: (1 - beta)^3*(c - 1)^2/beta*L^2 + 2*(1 - beta)^2*delta^2
  a: K/beta
  N: ceil(1/beta)
  e: g - grad(x)
  y: x - eta*g
  D: grad(y) - grad(x)
  s: norm(y - x)^2
  H: f(x) - fstar + eta/(2*beta)*norm(e)^2
  descent: f(x) - eta/2*norm(grad(x))^2 + eta/2*norm(e)^2 + (L/2 - 1/(2*eta))*s

require:
  - eta <= 1/(L + sqrt(a))
  - T >= 1

method:
  init: |
    g = 0*x
    for j in 1..N { g = g + sample(x)/N }
  step: |
    i = pick(m)
    u = x - eta*g
    dt = grad(u, i) - grad(x, i)
    z = grad(u, i) - grad(u)
    w = (1 - beta)*(c*dt - (grad(u) - grad(x))) + beta*z
    g = (1 - beta)*(g + c*dt) + beta*grad(u, i)
    x = u

claim:
  measure: norm(grad(x))^2
  over: mean 0..T-1
  holds: in expectation
  bound: 2*Delta/(eta*T) + sigma^2/T + 2*beta*sigma^2

proof:
  the estimate: norm(next(g) - ((1 - beta)*(g + c*dt - D) + (1 - beta)*D + beta*grad(y) + beta*z))^2 == 0
  the error: norm(next(e) - (1 - beta)*e - w)^2 == 0
  its square: E(next(norm(e)^2)) == (1 - beta)^2*norm(e)^2 + 2*(1 - beta)*E(dot(e, w)) + E(norm(w)^2)
  mean of w: E(next(norm(e)^2)) == (1 - beta)^2*norm(e)^2 + 2*(1 - beta)^2*(c - 1)*dot(e, D) + E(norm(w)^2)
  Cauchy and Schwarz: 2*(1 - beta)^2*(c - 1)*dot(e, D) <= 2*(1 - beta)^2*abs(c - 1)*norm(e)*norm(D)
  Young: (1 - beta)^2*norm(e)^2 + 2*(1 - beta)^2*abs(c - 1)*norm(e)*norm(D) <= (1 - beta)^2*(1 + theta)*norm(e)^2 + (1 - beta)^2*(c - 1)^2/theta*norm(D)^2
  w split: E(norm(w)^2) <= 2*(1 - beta)^2*E(norm(c*dt - D)^2) + 2*beta^2*E(norm(z)^2)
  w by (5): 2*(1 - beta)^2*E(norm(c*dt - D)^2) <= 2*(1 - beta)^2*delta^2*s
  w by the variance: 2*beta^2*E(norm(z)^2) <= 2*beta^2*sigma^2
  smoothness: norm(D)^2 <= L^2*s
  before (11): E(next(norm(e)^2)) <= (1 - beta)^2*(1 + theta)*norm(e)^2 + ((1 - beta)^2*(c - 1)^2/theta*L^2 + 2*(1 - beta)^2*delta^2)*s + 2*beta^2*sigma^2
  (11): E(next(norm(e)^2)) <= (1 - beta)*norm(e)^2 + K*s + 2*beta^2*sigma^2
  descent lemma: f(y) <= f(x) + dot(grad(x), y - x) + L/2*s
  descent rewritten: f(x) - eta*dot(grad(x), g) + L/2*s == descent
  (12): f(y) <= descent
  potential by (12): E(next(f(x) + A*norm(e)^2)) <= descent + A*E(next(norm(e)^2))
  potential by (11): descent + A*E(next(norm(e)^2)) <= f(x) - eta/2*norm(grad(x))^2 + (eta/2 + A*(1 - beta))*norm(e)^2 + 2*beta^2*A*sigma^2 + (L/2 - 1/(2*eta) + K*A)*s
  weight chosen: E(next(H)) <= H - eta/2*norm(grad(x))^2 + beta*eta*sigma^2 + (L/2 - 1/(2*eta) + K*eta/(2*beta))*s
  step size: L/2 - 1/(2*eta) + K*eta/(2*beta) <= 0
  step size rewritten: K*eta^2/beta + L*eta <= 1
  Lemma 4: E(next(H)) <= H - eta/2*norm(grad(x))^2 + beta*eta*sigma^2
  root of a: sqrt(a) <= (1 - beta)^(3/2)*abs(c - 1)/beta*L + sqrt(2)*(1 - beta)/sqrt(beta)*delta

checks:
  - name: a nonconvex sum
    problem: {family: separable, shape: cauchy, weights: [[1, 3], [3, 1]], x0: [2, -3]}
    parameters: {c: 0.5, delta: 3, beta: 0.5, T: 6}
  - name: quadratics with different centers, and the full correction
    problem: {family: quadratic, matrices: [[[1]], [[1]]], centers: [-1, 1], x0: [10]}
    parameters: {c: 1, delta: 0, beta: 0.25, T: 5}
