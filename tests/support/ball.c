#include "support/ball.h"

#include <string.h>

enum { TERMS = BALL_ORDER + 1, FORCE_ROW = BALL_NSTATE + BALL_NFUNCTION };
static const double HEIGHTS[BALL_NFUNCTION] = {[BALL_GROUND] = 0, [BALL_GATE] = 0.5};

/* ---- The equations ---- */

static void free_acceleration(const ham_point *at, ham_sized *acceleration)
{
    const double lift = at->par[BALL_LIFT] * at->t;
    *acceleration = (ham_sized){lift - at->par[BALL_G], fabs(lift) + fabs(at->par[BALL_G])};
}

static void rhs(const ham_point *at, double *dxdt)
{
    ham_sized acceleration;
    free_acceleration(at, &acceleration);
    dxdt[BALL_Y] = at->x[BALL_V];
    dxdt[BALL_V] = acceleration.value;
}

static void evaluate(int function, const ham_point *at, ham_sized *value, ham_sized *rate)
{
    *value = (ham_sized){at->x[BALL_Y] - HEIGHTS[function], fabs(at->x[BALL_Y]) + HEIGHTS[function]};
    *rate = (ham_sized){at->x[BALL_V], fabs(at->x[BALL_V])};
}

static double restitution(int surface, const ham_point *at)
{
    (void)surface;
    return at->par[BALL_E];
}

static void bounce(int surface, const ham_point *at, double *x_after)
{
    x_after[BALL_V] = -restitution(surface, at) * at->x[BALL_V];
}

static void respond(const ham_point *at, const double *impulse, double *velocity_jump,
                    double *position_correction, double *rate_jump)
{
    (void)at;
    velocity_jump[BALL_Y] = position_correction[BALL_V] = 0;
    velocity_jump[BALL_V] = position_correction[BALL_Y] = rate_jump[0] = impulse[0];
}

/* ---- The jets. The motion is a cubic, so they are exact. ---- */

static void expand_rows(const ham_request *request, double rows[][TERMS], int is_in_contact)
{
    double acceleration[TERMS] = {0, request->at.par[BALL_LIFT] * request->unit};
    ham_sized first;
    free_acceleration(&request->at, &first);
    acceleration[0] = first.value;
    memset(rows, 0, BALL_SERIES * sizeof(double));
    rows[BALL_Y][0] = request->at.x[BALL_Y];
    rows[BALL_V][0] = request->at.x[BALL_V];
    for (int k = 0; k < BALL_ORDER; k++) {
        if (is_in_contact)
            request->solve_forces(request->context, &acceleration[k], &rows[FORCE_ROW][k]);
        rows[BALL_Y][k + 1] = rows[BALL_V][k] * request->unit / (k + 1);
        rows[BALL_V][k + 1] = (acceleration[k] + rows[FORCE_ROW][k]) * request->unit / (k + 1);
    }
    for (int function = 0; function < BALL_NFUNCTION; function++) {
        memcpy(rows[BALL_NSTATE + function], rows[BALL_Y], sizeof rows[0]);
        rows[BALL_NSTATE + function][0] -= HEIGHTS[function];
    }
}

static double expand_in_flight(const ham_request *request, double *series)
{
    expand_rows(request, (double(*)[TERMS])series, 0);
    return INFINITY;
}

static double expand_in_contact(const ham_request *request, double *series)
{
    expand_rows(request, (double(*)[TERMS])series, 1);
    return INFINITY;
}

static void copy_row(const double *series, int row, double *coefficients)
{
    memcpy(coefficients, series + (long)row * TERMS, TERMS * sizeof(double));
}

static void change(const double *series, double s, double *dx)
{
    for (int i = 0; i < BALL_NSTATE; i++) {
        const double *p = series + (long)i * TERMS;
        dx[i] = s * (p[1] + s * (p[2] + s * p[3]));
    }
}

static void bounds(const double *series, double s, double *value, double *range)
{
    for (int function = 0; function < BALL_NFUNCTION; function++) {
        const double *p = series + (long)(BALL_NSTATE + function) * TERMS;
        value[function] = p[0];
        range[function] = s * (fabs(p[1]) + s * (fabs(p[2]) + s * fabs(p[3])));
    }
}

/* ---- The tables ---- */

#define JETS(expansion)                                                                                \
    {                                                                                                  \
        .order = BALL_ORDER, .size = BALL_SERIES, .exact = 1, .expand = (expansion), .change = change, \
        .row = copy_row, .bounds = bounds                                                              \
    }
static const ham_jets flight_jets = JETS(expand_in_flight), contact_jets = JETS(expand_in_contact);

static const ham_event_function functions[BALL_NFUNCTION] = {
    [BALL_GROUND] = {.name = "ground",
                     .kind = HAM_WALL,
                     .flags = HAM_HAS_MAP | HAM_HAS_RESTITUTION,
                     .law = &ham_contact_walls},
    [BALL_GATE] = {.name = "gate", .kind = HAM_SURFACE, .contact = -1, .law = &ham_surfaces}};

static const ham_contacts contacts = {.count = 1,
                                      .functions = (const int[]){BALL_GROUND},
                                      .phases = &ham_contact_phases,
                                      .law = &ham_frictionless,
                                      .impacts = &ham_lone_impacts,
                                      .jets = &contact_jets,
                                      .restitution = restitution,
                                      .respond = respond,
                                      .acceleration = free_acceleration};

const ham_model ball_model = {.nstate = BALL_NSTATE,
                              .nparam = BALL_NPARAM,
                              .nsurface = BALL_NFUNCTION,
                              .nfunction = BALL_NFUNCTION,
                              .functions = functions,
                              .jets = &flight_jets,
                              .rhs = rhs,
                              .evaluate = evaluate,
                              .map = bounce,
                              .contacts = &contacts};

ham_status ball_drop(ball *run, double height, double e, double lift)
{
    run->par[BALL_G] = 2;
    run->par[BALL_E] = e;
    run->par[BALL_LIFT] = lift;
    return ham_sim_start(&run->sim, &ball_model, run->store, 0, (const double[]){height, 0}, run->par);
}
