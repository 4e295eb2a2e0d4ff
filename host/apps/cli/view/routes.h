/* What the server answers. */
#ifndef NDLIFE_APPS_CLI_VIEW_ROUTES_H
#define NDLIFE_APPS_CLI_VIEW_ROUTES_H

#include "apps/cli/view/player.h"
#include "apps/cli/view/request.h"

/* Writes the page. It prints no error: the message is in the context. */
ndlife_status write_page(ndlife_context *context, const struct options *options, unsigned dims, FILE *out);
void answer_request(struct player *player, const struct buffer *page, struct request *request);

#endif
