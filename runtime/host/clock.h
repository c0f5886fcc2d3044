/* Clocks whose differences are durations. */
#ifndef HOST_CLOCK_H
#define HOST_CLOCK_H

double wall_seconds(void);
double processor_seconds(void); /* of all threads */

#endif
