/* The check that stands before a command which must not work from a false model. */
#ifndef CLI_CHECK_H
#define CLI_CHECK_H

#include "cli/cli.h"

extern const option proof_options[]; /* --allow-undecided and --proof-seconds */

/* Judges the claims of the loaded model, and reports each that is not proved as a located message. Prints
 * nothing to standard output. STATUS_DONE means that the command may go on. */
exit_status cli_require_claims(invocation *call);

#endif
