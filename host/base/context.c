#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote paths and text from files, which must neither break the line nor steer a terminal. */
static void replace_controls(char *text) {
    char *out = text;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_c1 = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0; /* in UTF-8 */
        *out++ = (char)(is_c1 || *at < ' ' || *at == 0x7f ? '?' : *at);
        at += is_c1;
    }
    *out = '\0';
}

void context_set_message(ndlife_context *context, const char *format, ...) {
    char message[sizeof context->message];
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&context->message_lock);
    vsnprintf(message, sizeof message, format, arguments);
    replace_controls(message);
    memcpy(context->message, message, strlen(message) + 1);
    pthread_mutex_unlock(&context->message_lock);
    va_end(arguments);
}

void context_warn(ndlife_context *context, const char *format, ...) {
    if (!context->warning) return;
    char message[sizeof context->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    replace_controls(message);
    context->warning(context->warning_user, message);
}

ndlife_status context_check_cancel(ndlife_context *context) {
    if (context->cancelled && context->cancelled(context->cancel_user))
        return FAIL(context, NDLIFE_CANCELLED, "interrupted");
    return NDLIFE_OK;
}
