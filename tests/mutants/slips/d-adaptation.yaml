id: d-adaptation-slip
extends: d-adaptation
notes: >
  The bound falls like 1/T where it should fall like 1/sqrt(T).
claim:
  bound: 16*R*gamma*max(1, doublings) / T
proof: null
checks:
  - problem: {family: max-affine, slopes: [[1, 0.006], [-1, 0.006], [1, -0.006], [-1, -0.006]], xstar: [0, 0], x0: [0.0013, 1]}
    parameters: {d0: 0.5, T: 6000}
    expect: violated
