#include "support/check.h"

#include <string.h>

void check_status(const ndlife_context *context, ndlife_status status, ndlife_status expected, const char *words,
                  const char *file, int line) {
    const char *message = status ? ndlife_message(context) : "";
    if (status == expected && strstr(message, words)) return;
    print_error("status %d (\"%s\"), but expected %d (\"%s\")\n", status, message, expected, words);
    _fail(file, line);
}
