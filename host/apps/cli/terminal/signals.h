/* Turns signals into cancellation and failed writes, so that the program gets to save its work. A second SIGINT or
 * SIGTERM ends it at once. */
#ifndef NDLIFE_APPS_CLI_TERMINAL_SIGNALS_H
#define NDLIFE_APPS_CLI_TERMINAL_SIGNALS_H

#include <ndlife.h>

/* Call on the thread that uses the context. */
void signals_catch(ndlife_context *context);
/* The number of the signal that asked the program to stop, or 0. */
int signal_caught(void);
/* Stops the program as that signal would, but if the signal itself then arrives, it counts as the first. */
void signal_pass_on(int number);

/* Sets what runs before a second signal ends the program; null for nothing. It runs in the handler, on the thread that
 * uses the context. */
typedef void signal_cleanup_fn(void *user);
void signals_set_cleanup(signal_cleanup_fn *function, void *user);

/* Between these two, signals neither cancel work nor end the program. For short work that cannot block. */
void signals_hold(void);
void signals_release(void);

#endif
