#include "apps/cli/terminal/signals.h"

#include "apps/cli/terminal/console.h"
#include "util/clock.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* One request can arrive twice: timeout(1) signals its child and then the whole group, and a wrapper may pass on a
 * Ctrl-C that the terminal has already delivered. No person presses a key twice as fast as this. */
#define DUPLICATE_SECONDS 0.08

/* Atomic, since any of the library's or the driver's threads may take a signal. */
static atomic_int caught, fatal;
static _Atomic double first_arrival;
static atomic_bool is_held;

static pthread_t main_thread;
static signal_cleanup_fn *cleanup;
static void *cleanup_user;

static void quit(void) {
    static const char message[] = "\nndlife: ended at once by a second signal; unsaved work is lost\n";
    is_held = true;
    if (cleanup) cleanup(cleanup_user);
    bool is_writable = poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) > 0;
    if (is_writable) (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(128 + fatal);
}

/* A second signal ends the program, unless it is SIGHUP, which a closing terminal sends more than once. */
static void note_signal(int number) {
    double now = clock_seconds(), first = 0;
    caught = number;
    if (atomic_compare_exchange_strong(&first_arrival, &first, now)) return;
    if (number == SIGHUP || now - first < DUPLICATE_SECONDS) return;
    fatal = number;
    if (!pthread_equal(pthread_self(), main_thread))
        pthread_kill(main_thread, number);
    else if (!is_held)
        quit();
}

int signal_caught(void) {
    return caught;
}

void signal_pass_on(int number) {
    if (!caught) caught = number;
}

void signals_hold(void) {
    is_held = true;
}

void signals_release(void) {
    is_held = false;
    if (fatal) quit();
}

void signals_set_cleanup(signal_cleanup_fn *function, void *user) {
    bool was_held = atomic_exchange(&is_held, true);
    cleanup = function;
    cleanup_user = user;
    if (!was_held) signals_release();
}

static bool is_cancelled(void *user) {
    (void)user;
    return caught && !is_held;
}

void signals_catch(ndlife_context *context) {
    main_thread = pthread_self();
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
