/* The viewer's HTTP server, on 127.0.0.1. It has a thread for each connection, and queues the requests that it admits.
 */
#ifndef NDLIFE_APPS_CLI_VIEW_HTTP_H
#define NDLIFE_APPS_CLI_VIEW_HTTP_H

#include "apps/cli/view/access.h"
#include "apps/cli/view/request.h"

/* Initialise the queue, and zero the rest. */
struct server {
    struct request_queue queue;
    struct token token;
    unsigned port;
    struct MHD_Daemon *daemon;
};

/* A port of 0 is any free one. */
ndlife_status server_start(struct server *server, unsigned port);
/* Call it after server_start, whatever that returned. */
void server_stop(struct server *server);

#endif
