# Least squares on 200 rows of 20 standard normal numbers, with y = A x* for a standard normal x*.
family: data
file: gaussian.csv
loss: least-squares
batch: 10
