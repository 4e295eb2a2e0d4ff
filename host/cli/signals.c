#include "signals.h"

#include <signal.h>
#include <stdatomic.h>

/* Atomic, since any of the library's or the driver's threads may take the signal. */
static atomic_int caught;

static void note_signal(int number) {
    caught = number;
}

int signal_caught(void) {
    return caught;
}

static bool is_cancelled(void *user) {
    (void)user;
    return caught != 0;
}

void signals_catch(ndlife_context *context) {
    /* Without SA_RESTART, so that a call blocked on a pipe returns. */
    struct sigaction note = {.sa_handler = note_signal}, hangup;
    sigemptyset(&note.sa_mask);
    sigaction(SIGINT, &note, NULL);
    sigaction(SIGTERM, &note, NULL);
    bool under_nohup = !sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(SIGHUP, &note, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    ndlife_set_cancel(context, is_cancelled, NULL);
}
