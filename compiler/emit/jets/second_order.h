/* Equations of second order, for lanes. */
#ifndef EMIT_JETS_SECOND_ORDER_H
#define EMIT_JETS_SECOND_ORDER_H

#include "emit/jets/recurrence.h"

/* Takes each unknown that only drives another out of the outputs, and has the other one stand for both. The
 * program's values must be found again afterwards. */
void second_order_merge(recurrence *program);

#endif
