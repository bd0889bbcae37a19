id: wrong-adagrad
extends: adagrad
notes: >
  The second term needs d. Take a sum of d Huber functions from x0 = 1/sqrt(d) in each coordinate, with h = 20, eps =
  0.0001 and T = 40. Delta is fixed and every coordinate is thrown to and fro, so measure over bound grows like
  d^(1/2). Beyond any d that can be run, T must grow like log(d).
claim:
  bound: Olog(C*Delta/(h*sqrt(T)) + sqrt(d)*(C^2 + h*C*L)/sqrt(T))
  hides:
  - eps
  - gamma_inf
proof: null
