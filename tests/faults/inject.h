/* Makes one chosen call fail, and counts the OpenCL objects that are alive. */
#ifndef NDLIFE_TESTS_FAULTS_INJECT_H
#define NDLIFE_TESTS_FAULTS_INJECT_H

#include <stdatomic.h>
#include <stdbool.h>

enum fault {
    FAULT_ALLOCATION, /* of the host's memory or threads */
    FAULT_SET_UP,     /* a call that finds or opens a device, or builds a program */
    FAULT_FULL,       /* a command or a new buffer is refused for want of memory */
    FAULT_REFUSED,    /* likewise, with another error */
    FAULT_RESET,      /* commands vanish until a wait reports it; then the driver goes on as if nothing had happened */
    /* With the rest, every call reports success. */
    FAULT_DROPPED,     /* one launch does not run */
    FAULT_ALL_DROPPED, /* no command runs from this one on */
    FAULT_EVENT,       /* a command's event has an error for its status */
    FAULT_CALLBACK,    /* a command makes the driver call the context's callback */
};

#define INJECTED_REPORT "page fault"

extern struct injector {
    enum fault fault;
    atomic_long calls_left; /* that the fault could strike, before the one that it does */
    atomic_bool is_armed;
    const char *struck; /* the call's name, or null */
    bool struck_a_wait;
    bool poses_as_gpu; /* with memory of its own */
    bool drops_everything;
    char dropped_kernels[1024]; /* their names */
    long live_objects;
} injector;

#endif
