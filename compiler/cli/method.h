/* --method and --step, for the commands that run a model. */
#ifndef CLI_METHOD_H
#define CLI_METHOD_H

#include "cli/cli.h"
#include "host/methods/method.h"

extern const option method_options[];

/* Reads the options, once the model is loaded, and refuses a method that does not fit the model or the other
 * options. Sets what the method needs in `emit`. Returns false after reporting STATUS_BAD_INPUT. */
bool cli_choose_method(invocation *call, method_choice *choice, emit_options *emit);

#endif
