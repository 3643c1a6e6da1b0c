"""`separation`: will a logistic or Poisson regression have finite estimates?"""
