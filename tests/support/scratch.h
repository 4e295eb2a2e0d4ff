/* A fresh working folder for each test, and small files in it. */
#ifndef NDLIFE_TESTS_SCRATCH_H
#define NDLIFE_TESTS_SCRATCH_H

#include "support/check.h"

/* cmocka fixtures. The first also makes a context, which becomes the test's state. */
int scratch_enter(void **state);
int scratch_leave(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
/* The start of the file. It lasts until the next call. */
const char *text_of(const char *path);
/* In the working folder, hidden ones included. */
unsigned count_files(void);

#endif
