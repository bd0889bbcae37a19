# Four components, each a weighted sum of cosh(x_j) - 1. The curvature grows with the gradient, so no L exists.
family: separable
shape: cosh
weights: [[1, 2], [2, 1], [1, 1], [2, 2]]
x0: [8, -6]
