/* A control loop at 100 Hz. Each tick sets the motor's torque from the state, and advances the plant by calls
 * that take a bounded time. The motor is off for the first second, so the pole falls onto a stop. */
#include "pole.h"

#include <stdio.h>

enum { TICKS = 400, MOTOR_ON = 100, STEPS_IN_A_CALL = 2 };

static const double period = 0.01, stiffness = 20, damping = 4;

static ham_status run_until(pole_sim *sim, double t_end)
{
    for (;;) {
        const ham_status status = pole_advance(sim, t_end, STEPS_IN_A_CALL);
        if (status == HAM_EVENT && ham_sim_event(pole_core(sim)).kind != HAM_IMPACT)
            printf("%s %.15g\n", ham_event_name(ham_sim_event(pole_core(sim)).kind), pole_time(sim));
        if (status != HAM_EVENT && status != HAM_PAUSED)
            return status;
        /* Other urgent work would go here. */
    }
}

int main(void)
{
    static pole_sim sim;
    double par[pole_NPARAM], start[pole_NSTATE];
    pole_defaults(par);
    pole_init(0, start, par);
    ham_status status = pole_start(&sim, 0, start, par);

    for (int tick = 0; tick < TICKS && status == HAM_OK; tick++) {
        const double *x = pole_state(&sim);
        if (tick >= MOTOR_ON)
            par[pole_P_torque] = -stiffness * x[pole_X_theta] - damping * x[pole_V_theta];
        status = run_until(&sim, (tick + 1) * period);
    }
    printf("theta %.15g\n", pole_state(&sim)[pole_X_theta]);
    return status != HAM_OK;
}
