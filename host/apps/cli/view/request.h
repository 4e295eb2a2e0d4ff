/* A browser's request, and the queue that takes it from the server's threads to the one that owns the world. A request
 * is whole before it joins the queue, and its reply is whole before it is sent, so that thread never waits on a socket.
 */
#ifndef NDLIFE_APPS_CLI_VIEW_REQUEST_H
#define NDLIFE_APPS_CLI_VIEW_REQUEST_H

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

enum http_code {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_TOO_LARGE = 413,
    HTTP_FAILED = 500,
    HTTP_UNAVAILABLE = 503,
};

/* Bytes that are gathered through a stream. `bytes` and `size` are current after a flush. */
struct buffer {
    FILE *stream;
    char *bytes;
    size_t size;
};

struct request {
    const char *method, *path;
    /* Gives a value of the query, or null. */
    const char *(*parameter)(const struct request *request, const char *name);
    /* Whether the client has closed the connection. */
    bool (*is_abandoned)(const struct request *request);
    void *connection;
    struct buffer body;

    enum http_code code; /* 0 until it is answered */
    const char *content_type;
    struct buffer reply;

    struct request *next;
    bool is_done;
};

/* Replaces the reply by a line of text. */
void request_refuse(struct request *request, enum http_code code, const char *message);

struct request_queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct request *first;
    bool is_closed;
};

#define EMPTY_REQUEST_QUEUE                                                                                            \
    { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER }

/* Returns when the request is answered. */
void queue_submit(struct request_queue *queue, struct request *request);
/* The oldest request, or null if none comes in that time. It stays in the queue until it is finished. */
struct request *queue_wait(struct request_queue *queue, double seconds);
void queue_finish(struct request_queue *queue, struct request *request);
/* Refuses the requests that wait, and all later ones. */
void queue_close(struct request_queue *queue);

#endif
