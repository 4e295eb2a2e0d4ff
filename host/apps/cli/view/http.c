#include "apps/cli/view/http.h"

#include "apps/cli/terminal/console.h"

#ifdef HAS_MICROHTTPD

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BODY_BYTES = 64 << 20, MOST_CONNECTIONS = 64, IDLE_SECONDS = 60 };
#define TOO_LARGE "a request holds at most 64 MiB; give a larger pattern to ndlife view as its file"

/* The library is loaded only here, since with its TLS library it would add 2 ms to the start of every command. */
#define FUNCTIONS(EACH)                                                                                                \
    EACH(start_daemon)                                                                                                 \
    EACH(stop_daemon)                                                                                                  \
    EACH(get_connection_info)                                                                                          \
    EACH(lookup_connection_value)                                                                                      \
    EACH(create_response_from_buffer)                                                                                  \
    EACH(add_response_header)                                                                                          \
    EACH(queue_response)                                                                                               \
    EACH(destroy_response)
#define DECLARE(name) __typeof__ (&MHD_##name)(name);
#define FIND(name) &&(*(void **)&mhd.name = dlsym(library, "MHD_" #name)) /* NOLINT(bugprone-macro-parentheses) */

static struct { FUNCTIONS(DECLARE) } mhd;

static ndlife_status load_library(void) {
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
    if (library FUNCTIONS(FIND)) return NDLIFE_OK;
    return REFUSE("view needs libmicrohttpd (on Debian, libmicrohttpd12): %s", dlerror());
}

static const char *parameter_of(const struct request *request, const char *name) {
    return mhd.lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

static const char *header_of(const struct request *request, const char *name) {
    return mhd.lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static bool is_abandoned(const struct request *request) {
    int fd = mhd.get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return poll(&(struct pollfd){.fd = fd, .events = POLLRDHUP}, 1, 0) > 0;
}

static bool open_buffer(struct buffer *buffer) {
    return (buffer->stream = open_memstream(&buffer->bytes, &buffer->size));
}

static void free_buffer(struct buffer *buffer) {
    if (buffer->stream) fclose(buffer->stream);
    free(buffer->bytes);
}

static void free_request(void *user, struct MHD_Connection *connection, void **slot,
                         enum MHD_RequestTerminationCode cause) {
    (void)user, (void)connection, (void)cause;
    struct request *request = *slot;
    if (!request) return;
    free_buffer(&request->body);
    free_buffer(&request->reply);
    free(request);
}

static enum MHD_Result send_reply(struct request *request) {
    if (fflush(request->reply.stream)) return MHD_NO;
    const char *headers[][2] = {
        {"Content-Type", request->content_type}, {"Cache-Control", "no-store"},
        {"Referrer-Policy", "same-origin"},      {"Cross-Origin-Resource-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},   {"X-Frame-Options", "DENY"}};
    struct MHD_Response *response =
        mhd.create_response_from_buffer(request->reply.size, request->reply.bytes, MHD_RESPMEM_PERSISTENT);
    if (!response) return MHD_NO;
    for (size_t i = 0; i < COUNT_OF(headers); i++) mhd.add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = mhd.queue_response(request->connection, request->code, response);
    mhd.destroy_response(response);
    return result;
}

/* A request is refused by its headers, before any of its body is read. */
static enum MHD_Result admit(const struct server *server, struct request *request) {
    const char *refusal = access_refusal(&server->token, parameter_of(request, "token"), header_of(request, "Host"),
                                         header_of(request, "Origin"));
    const char *length = header_of(request, "Content-Length");
    if (refusal)
        request_refuse(request, HTTP_FORBIDDEN, refusal);
    else if (length && strtoull(length, NULL, 10) > MOST_BODY_BYTES)
        request_refuse(request, HTTP_TOO_LARGE, TOO_LARGE);
    return request->code ? send_reply(request) : MHD_YES;
}

/* A body that states no length can be stopped at the limit only by closing the connection. */
static enum MHD_Result add_to_body(struct buffer *body, const char *bytes, size_t *size) {
    size_t given = *size;
    *size = 0;
    bool is_kept = (size_t)ftell(body->stream) + given <= MOST_BODY_BYTES && fwrite(bytes, given, 1, body->stream);
    return is_kept ? MHD_YES : MHD_NO;
}

/* It is called with the headers, then with each part of the body, and then once more. */
static enum MHD_Result handle(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                              const char *version, const char *bytes, size_t *size, void **slot) {
    (void)version;
    struct server *server = user;
    struct request *request = *slot;
    if (!request) {
        request = *slot = malloc(sizeof *request);
        if (!request) return MHD_NO;
        *request = (struct request){.method = method,
                                    .path = path,
                                    .parameter = parameter_of,
                                    .is_abandoned = is_abandoned,
                                    .connection = connection};
        return open_buffer(&request->body) && open_buffer(&request->reply) ? admit(server, request) : MHD_NO;
    }
    if (request->code) return MHD_NO;
    if (*size) return add_to_body(&request->body, bytes, size);
    if (fflush(request->body.stream)) return MHD_NO;
    queue_submit(&server->queue, request);
    return send_reply(request);
}

/* The socket is made here, for the cause of a failure and the number of the port. */
static ndlife_status listen_on(unsigned *port, int *listener) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int fd = *listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(fd, (struct sockaddr *)&address, size) || listen(fd, MOST_CONNECTIONS) ||
        getsockname(fd, (struct sockaddr *)&address, &size)) {
        complain("cannot listen on port %u of 127.0.0.1: %s", *port, strerror(errno));
        if (fd >= 0) close(fd);
        return NDLIFE_IO_FAILURE;
    }
    *port = ntohs(address.sin_port);
    return NDLIFE_OK;
}

ndlife_status server_start(struct server *server, unsigned port) {
    int listener;
    TRY(load_library());
    TRY(token_make(&server->token));
    TRY(listen_on(&port, &listener));
    server->port = port;
    server->daemon = mhd.start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0,
                                      NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET, listener,
                                      MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
                                      IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, free_request, NULL, MHD_OPTION_END);
    if (server->daemon) return NDLIFE_OK;
    complain("cannot start the server: %s", strerror(errno));
    return NDLIFE_IO_FAILURE;
}

void server_stop(struct server *server) {
    queue_close(&server->queue);
    if (server->daemon) mhd.stop_daemon(server->daemon);
}

#else

ndlife_status server_start(struct server *server, unsigned port) {
    (void)server, (void)port;
    return REFUSE("this build has no server; install libmicrohttpd (on Debian, libmicrohttpd-dev), and configure and "
                  "build again");
}

void server_stop(struct server *server) {
    (void)server;
}

#endif
