id: true-last-iterate-logarithm
extends: subgradient
notes: >
  With a constant step, the last iterate is within a constant times R^2/(h*T) + gamma^2*h*log(T), by the suffix
  averages of Shamir and Zhang (2013). The logarithm is attained (Zamani and Glineur, 2023), and Olog allows it.
claim:
  bound: Olog(R^2/(h*T) + gamma^2*h)
  over: at T
proof: null
