/* Prints the time of each impact, and the energy that is left after it. */
#include "pendulum.h"

#include <stdio.h>

int main(void)
{
    double par[pendulum_NPARAM], x[pendulum_NSTATE], integrals[pendulum_NINTEGRAL];
    pendulum_defaults(par);
    pendulum_init(0, x, par);

    pendulum_sim sim;
    ham_status status = pendulum_start(&sim, 0, x, par);
    while (status >= HAM_OK && (status = pendulum_advance(&sim, 5, 0)) == HAM_EVENT) {
        pendulum_integrals(pendulum_time(&sim), pendulum_state(&sim), par, integrals);
        printf("%.15g %.15g\n", pendulum_time(&sim), integrals[pendulum_I_H]);
    }
    if (status != HAM_OK)
        fprintf(stderr, "%s\n", ham_status_text(status));
    return status != HAM_OK;
}
