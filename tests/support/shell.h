/* Drives the ndlife program through a shell, as its users do. */
#ifndef NDLIFE_TESTS_SHELL_H
#define NDLIFE_TESTS_SHELL_H

#include "support/scratch.h"

#include <sys/types.h>

/* A scratch folder that holds these, and what the test makes. */
enum { STANDING_FILES = 3 }; /* data, out, err */
int shell_enter(void **state);
#define cli_test(test) cmocka_unit_test_setup_teardown(test, shell_enter, scratch_leave)

/* The streams go to the files out and err, unless a descriptor is given for one of them. */
pid_t shell_start(const char *command, int stream, int replacement);
void assert_exits(pid_t child, int expected);
void shell_run(const char *command, int expected);

void assert_holds(const char *path, const char *words);
void assert_prints(const char *command, const char *expected);
/* One line on standard error and nothing else. */
void assert_complains(const char *command, int status, const char *words);

#endif
