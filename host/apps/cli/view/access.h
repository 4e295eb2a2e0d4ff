/* Who may use the server. Other users of the machine lack the token. A page of another site that the user has open
 * names itself in Origin or, if its name was made to resolve to this machine, in Host. */
#ifndef NDLIFE_APPS_CLI_VIEW_ACCESS_H
#define NDLIFE_APPS_CLI_VIEW_ACCESS_H

#include <ndlife.h>

enum { TOKEN_BYTES = 16 };

struct token {
    char text[2 * TOKEN_BYTES + 1];
};

ndlife_status token_make(struct token *token);
/* Why a request with these values is refused, or null. Each is null if the request lacks it. */
const char *access_refusal(const struct token *token, const char *given_token, const char *host, const char *origin);

#endif
