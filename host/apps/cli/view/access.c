#include "apps/cli/view/access.h"

#include "apps/cli/terminal/console.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

ndlife_status token_make(struct token *token) {
    uint8_t bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes)) {
        complain("cannot make a random token: %s", strerror(errno));
        return NDLIFE_IO_FAILURE;
    }
    for (size_t i = 0; i < sizeof bytes; i++) sprintf(token->text + 2 * i, "%02x", bytes[i]);
    return NDLIFE_OK;
}

/* The time taken does not depend on where they differ. */
static bool is_token(const struct token *token, const char *given) {
    if (strlen(given) != strlen(token->text)) return false;
    int difference = 0;
    for (size_t i = 0; given[i]; i++) difference |= given[i] ^ token->text[i];
    return !difference;
}

/* Any port will do, since a tunnel may have another at the browser's end. */
static bool is_loopback(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strncasecmp(host, names[i], strlen(names[i])) != 0) continue;
        const char *port = host + strlen(names[i]);
        return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
    }
    return false;
}

static bool is_origin_of(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return !strncmp(origin, scheme, strlen(scheme)) && !strcasecmp(origin + strlen(scheme), host);
}

const char *access_refusal(const struct token *token, const char *given_token, const char *host, const char *origin) {
    if (!host || !is_loopback(host)) return "the host must be 127.0.0.1 or localhost; from another machine, use ssh -L";
    if (origin && !is_origin_of(origin, host)) return "the request comes from another site";
    if (!given_token || !is_token(token, given_token))
        return "the token is wrong or missing; open the whole URL that ndlife view printed";
    return NULL;
}
