id: trust-region-momentum
title: The stochastic trust-region method with momentum, in the Euclidean norm
source: Kovalev (2025), Understanding gradient orthogonalization for deep learning via non-Euclidean trust-region optimization, Theorem 2
notes: >
  Read in a Markdown conversion of arXiv 2503.12645v2. Only the Euclidean norm with no regularizer can be stated, so rho
  = 1 and Lemma 3 is an identity. The first momentum is the first sample, which the first step uses again. The copy cuts
  off the last lines of the proofs of Lemmas 4 and 5. Lemma 5, (60), and the steps (c) to (e) of its proof take means
  over whole runs, which a line cannot. Its steps (a) and (b) are stated for each run, with the sum in (b) ending at k -
  1, where the copy has k - i.

assume: [bounded-below, smooth, bounded-variance]

parameters:
  eta: {type: positive, about: radius of a step}
  alpha: {type: fraction, about: weight of the new sample}
  T: {type: count, about: number of updates}

define:
  change(v): next(v) - v
  s: norm(change(x))
  miss: norm(next(grad(x) - M))
  along: dot(next(M), change(x))

require:
  - T >= 1

method:
  init: |
    M = sample(x)
    first = M - grad(x)
    p = x
    drift = 0*x
    drifts = 0
    noise = 0*x
    least = 0
    after = 0
    before = 0
  step: |
    g = if(k == 0, M, sample(x))
    M = (1 - alpha)*M + alpha*g
    drift = (1 - alpha)*(drift + grad(p) - grad(x))
    drifts = (1 - alpha)*(drifts + norm(grad(p) - grad(x)))
    noise = (1 - alpha)*noise + alpha*(g - grad(x))
    before = before + norm(grad(x) - M)
    p = x
    x = x - eta*normalize(M)
    after = after + norm(grad(x) - M)
    least = if(k == 0, norm(grad(x)), min(least, norm(grad(x))))

claim:
  measure: norm(grad(x))
  over: min 1..T
  holds: in expectation
  bound: Delta/(eta*T) + 2*sigma/(alpha*T) + 2*sqrt(alpha)*sigma + 7*L*eta/2 + 2*L*eta/alpha

proof:
  (50): -along >= eta*norm(next(M))
  Lemma 4 (b): next(f(x)) <= f(x) + dot(grad(x), change(x)) + L/2*s^2
  Lemma 4 (c): dot(grad(x), change(x)) <= along + s*miss + s*norm(change(grad(x)))
  Lemma 4 (d): L/2*s^2 + s*norm(change(grad(x))) <= 3/2*L*s^2
  Lemma 4 (e): 3/2*L*s^2 + s*miss <= 3/2*L*eta^2 + eta*miss
  Lemma 4 (f): next(f(x)) <= f(x) + 3/2*L*eta^2 + eta*miss - eta*norm(next(M))
  (59): next(f(x)) <= f(x) - eta*norm(next(grad(x))) + 2*eta*miss + 3/2*L*eta^2
  Lemma 5, one step: norm(next(M) - grad(x) - ((1 - alpha)*(M - grad(p)) + alpha*(g - grad(x)) + (1 - alpha)*(grad(p) - grad(x))))^2 == 0
  Lemma 5, unrolled: norm(next(M) - grad(x) - (1 - alpha)^(k + 1)*first - next(drift + noise))^2 == 0
  Lemma 5 (a): norm(next(M) - grad(x)) <= (1 - alpha)^(k + 1)*norm(first) + next(drifts + norm(noise))
  Lemma 5 (b): k == 0 or next(drifts) <= sum((1 - alpha)^(k - i)*L*eta for i in 0..k-1)
  the sum of (59): k < T or least <= Delta/(eta*T) + 3*L*eta/2 + 2*after/T
  the sum, step (a): k < T or 3*L*eta/2 + 2*after/T <= 7*L*eta/2 + 2*before/T

checks:
  - name: a nonconvex function with two-point noise
    problem: {family: separable, shape: cauchy, weights: [[1, 3]], x0: [2, -3], noise: {kind: two-point, sigma: 0.5}}
    parameters: {eta: 0.1, alpha: 0.5, T: 8}
  - name: a far start with little noise
    problem: {family: separable, shape: huber, x0: [5], noise: {kind: two-point, sigma: 0.01}}
    parameters: {eta: 0.5, alpha: 0.9, T: 8}
