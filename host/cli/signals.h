/* Turns signals into cancellation and failed writes, so that the program always gets to clean up. */
#ifndef NDLIFE_CLI_SIGNALS_H
#define NDLIFE_CLI_SIGNALS_H

#include <ndlife.h>

void signals_catch(ndlife_context *context);
/* The number of the signal that asked the program to stop, or 0. */
int signal_caught(void);

#endif
