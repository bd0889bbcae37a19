id: inexact-polyak
title: Polyak's step with a lower bound for the least value
source: Takezawa, Bao, Sato, Niwa and Yamada (2024), Parameter-free clipped gradient descent meets Polyak, Theorem 5, with the constants of Lemma 4
notes: >
  Read in a Markdown conversion of the NeurIPS paper. The paper's L0 and L1 are K0 and K1 here, and its sigma^2 is s2.
  Its Assumption 2 compares gradients at most 1/K1 apart, and follows from relaxed-smooth with constants 3/2 times as
  large, so this file covers that subclass. Lemma 4 supposes a gap of at least s2/sqrt(T) at every step, and the guards
  say so. The free b of two lines is a parameter. In two sums the copy has f(x) for f(x_t). The last display of Lemma 5
  is the claim. Two typos in Appendix C, which this proof does not use, are polyak-radius and polyak-quartic-constant.

assume: [minimizer, convex, smooth, relaxed-smooth]

parameters:
  K0: {type: positive, about: the paper's L0, default: 3*L0/2}
  K1: {type: positive, about: the paper's L1}
  s2: {type: nonnegative, about: least value less its lower bound}
  b: {type: positive, about: free constant of the proof, default: 1}
  T: {type: count, about: number of updates}

define:
  gap: f(x) - fstar
  g: norm(grad(x))
  eta: (gap + s2)/(sqrt(T)*g^2)
  dist: norm(x - xstar)^2
  r2: norm(x0 - xstar)^2
  noise: s2/sqrt(T)
  A: (4*K0*r2 + s2)/sqrt(T)
  B: 4*K1*sqrt(2*L)*r2/sqrt(T) + K1*s2*sqrt(2*L)/(K0*sqrt(T))

require:
  - T >= 1
  - L > 0
  - K0 >= 3*L0/2
  - K1 >= 3*L1/2

method:
  init: |
    least = gap
    n1 = 0
    gaps1 = 0
    roots1 = 0
    roots2 = 0
  step: |
    least = min(least, gap)
    small = if(g <= K0/K1, 1, 0)
    n1 = n1 + small
    gaps1 = gaps1 + small*gap
    roots1 = roots1 + small*sqrt(abs(gap))
    roots2 = roots2 + (1 - small)*sqrt(abs(gap))
    x = if(g == 0, x, x - eta*grad(x))

claim:
  measure: gap
  over: min 0..T-1
  holds: always
  bound: (8*K0*r2 + 2*s2)/sqrt(T) + 128*K1^2*L*r2^2/T + 8*K1^2*s2^2*L/(K0^2*T)

proof:
  (16): g^2/(2*L) <= gap
  (17): g^2/(2*(K0 + K1*g)) <= gap
  expansion: g == 0 or next(dist) == dist - 2*eta*dot(grad(x), x - xstar) + eta^2*g^2
  convexity: g == 0 or next(dist) <= dist - 2*eta*gap + eta^2*g^2
  (18) first: g == 0 or next(dist) <= dist - 2*eta*gap + eta/sqrt(T)*(gap + s2)
  (18) second: g == 0 or -2*eta*gap + eta/sqrt(T)*(gap + s2) <= -eta*(2 - 1/sqrt(T))*gap + eta*noise
  (18) third: g == 0 or -eta*(2 - 1/sqrt(T))*gap <= -eta*gap
  (19): g == 0 or gap <= (dist - next(dist))/eta + noise
  (20): gap < noise or dist - next(dist) >= 0
  small gradient, first: gap < noise or g > K0/K1 or gap <= 2*(K0 + K1*g)*sqrt(T)*(dist - next(dist)) + noise
  small gradient, second: gap < noise or g > K0/K1 or 2*(K0 + K1*g)*sqrt(T)*(dist - next(dist)) <= 4*K0*sqrt(T)*(dist - next(dist))
  large gradient, step 1: g <= K0/K1 or eta >= gap/(sqrt(T)*g^2) >= 1/(2*(K0 + K1*g)*sqrt(T))
  large gradient, step 2: g <= K0/K1 or eta >= 1/(4*K1*g*sqrt(T)) >= 1/(4*K1*sqrt(2*L*T*gap))
  large gradient, with (19): gap < noise or g <= K0/K1 or gap <= 4*K1*sqrt(2*L*T*gap)*(dist - next(dist)) + noise
  large gradient, root of the gap: g <= K0/K1 or sqrt(gap) >= K0/K1*sqrt(gap/g^2) >= K0/K1*sqrt(1/(2*L))
  large gradient, noise: gap < noise or g <= K0/K1 or gap <= 4*K1*sqrt(2*L*T*gap)*(dist - next(dist)) + K1*s2/(K0*sqrt(T))*sqrt(2*L*gap)
  large gradient, divided: gap < noise or g <= K0/K1 or K0/K1*sqrt(gap/(2*L)) <= 4*K0*sqrt(T)*(dist - next(dist)) + noise
  sum of both cases: k < T - 1 or next(least) < noise or next(gaps1 + K0/K1*roots2/sqrt(2*L))/T <= A
  sum over small gradients: k < T - 1 or next(least) < noise or next(gaps1)/T <= A
  sum over large gradients: k < T - 1 or next(least) < noise or next(roots2)/T <= B
  with b: k < T - 1 or next(least) < noise or next(2*b*roots1 - n1*b^2)/T <= A
  divided by b: k < T - 1 or next(least) < noise or next(roots1)/T <= A/(2*b) + b/2
  best b: k < T - 1 or next(least) < noise or next(roots1)/T <= sqrt(A)
  all roots: k < T - 1 or next(least) < noise or next(roots1 + roots2)/T <= sqrt(A) + B
  least root: k < T - 1 or next(least) < noise or sqrt(next(least)) <= sqrt(A) + B

checks:
  - name: a far start, with gradients of both sizes
    problem: {family: separable, shape: quadratic, weights: [[1, 3]], x0: [20, -5]}
    parameters: {K1: 1, s2: 0.01, T: 16}
  - name: flat tails
    problem: {family: separable, shape: pseudo-huber, x0: [30]}
    parameters: {K1: 4, s2: 0.1, T: 9}
