"""The pendulum from Python: a run with its impacts, and the same equations in SciPy up to the first of them."""
import numpy as np
import pendulum
from scipy.integrate import solve_ivp

par = pendulum.defaults(e=0.9)
states, events = pendulum.simulate(np.linspace(0, 5, 11), par=par)
for event in events:
    print(event.kind, event.time)
print("energy", pendulum.integrals(5, states[-1], par)[pendulum.INTEGRALS.index("H")])

free = solve_ivp(pendulum.rhs, (0, events[0].time), pendulum.init(), method="Radau", jac=pendulum.jacobian,
                 args=(par,), rtol=1e-10, atol=1e-12)
print("theta", free.y[pendulum.STATE.index("theta"), -1])
