id: true-rounding-floor
notes: >
  This is gradient descent, since the last term of the step is 0, so C = 1 serves. In doubles that term is about 1e-16,
  and the distance stays there while the bound goes on falling.
assume: [minimizer, smooth, strongly-convex]
parameters:
  T: {type: count}
method:
  step: x = x - grad(x)/L + (x + 0.1 + 0.2 - 0.3 - x)
claim:
  measure: norm(x - xstar)^2
  over: at T
  holds: always
  bound: O((1 - mu/(2*L))^T * R^2)
