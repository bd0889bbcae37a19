id: true-adagrad-logarithm
extends: adagrad
notes: >
  This is the bound of adagrad, as log(1 + T*C^2/eps) is at most log(T) times a number that depends only on eps and
  gamma_inf, for T >= 2.
claim:
  bound: Olog(C*Delta/(h*sqrt(T)) + d*(C^2 + h*C*L)/sqrt(T))
  hides:
  - eps
  - gamma_inf
proof: null
