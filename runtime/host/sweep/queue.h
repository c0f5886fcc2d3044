/* Puts the pieces of runs, which arrive in any order, back into the order of the runs. */
#ifndef HOST_SWEEP_QUEUE_H
#define HOST_SWEEP_QUEUE_H

#include "host/sweep/exchange.h"

typedef void queue_reader(void *context, const char *bytes, size_t length);

typedef struct queue queue;

queue *queue_create(long first_run, queue_reader *deliver, void *context);
void queue_destroy(queue *self);

/* Runs before this one may be begun without the queue outgrowing its bounds. */
long queue_horizon(const queue *self);

/* The pieces of one run must come in order. Returns false, with errno set, if the temporary file fails. */
bool queue_put(queue *self, const piece *heading, const char *bytes);

#endif
