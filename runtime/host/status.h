/* The exit statuses of the commands. A sweep also writes one for each run. */
#ifndef HOST_STATUS_H
#define HOST_STATUS_H

typedef enum {
    STATUS_DONE = 0,
    STATUS_REFUTED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_UNDECIDED = 3,
    STATUS_STOPPED = 4,
    STATUS_ENVIRONMENT = 5,
} exit_status;

#endif
