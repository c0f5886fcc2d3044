"""Small models with solutions in closed form. The tests of the command line share them, and so their builds."""

# x = cos(w t)
SPRING = """model spring
param w = 1
assume w > 0
coords x
momenta p
hamiltonian H = p^2/2 + w^2*x^2/2
surface zero: x = 0
init x = 1
"""

# It lands at t = 1, 2, 2.5, 2.75, ... and lies still from t = 3.
BALL = """model ball
param g = 2, e = 0.5
coords y
momenta p
hamiltonian H = p^2/2 + g*y
wall ground: y >= 0 restitution e
init y = 1
"""

# v = v0/(1 + k v0 t), which blows up if k v0 < 0.
DRAG = """model drag
param k = 1
assume k < 5000
state x, v
flow x' = v, v' = -k*v^2
output root = sqrt(9 - x)
init v = 1
"""
