#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void context_set_message(ndlife_context *context, const char *format, ...) {
    char message[sizeof context->message];
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&context->message_lock);
    vsnprintf(message, sizeof message, format, arguments);
    // Messages quote paths and text from files, which must neither break the line nor steer a terminal.
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f) *at = '?';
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
    context->warning(context->warning_user, message);
}

ndlife_status context_check_cancel(ndlife_context *context) {
    if (context->cancelled && context->cancelled(context->cancel_user))
        return FAIL(context, NDLIFE_CANCELLED, "interrupted");
    return NDLIFE_OK;
}
