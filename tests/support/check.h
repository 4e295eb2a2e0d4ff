/* cmocka, and assertions that show the library's message. */
#ifndef NDLIFE_TESTS_CHECK_H
#define NDLIFE_TESTS_CHECK_H

#include "ndlife.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The call ended with `expected`, and for a failure the message contains `words`. */
void check_status(const ndlife_context *context, ndlife_status status, ndlife_status expected, const char *words,
                  const char *file, int line);

#define assert_ok(context, call) check_status(context, call, NDLIFE_OK, "", __FILE__, __LINE__)
#define assert_fails(context, call, status, words) check_status(context, call, status, words, __FILE__, __LINE__)

#endif
