#include "apps/cli/view/request.h"

#include "util/clock.h"

#include <math.h>

void request_refuse(struct request *request, enum http_code code, const char *message) {
    request->code = code;
    request->content_type = "text/plain; charset=utf-8";
    rewind(request->reply.stream);
    fprintf(request->reply.stream, "%s\n", message);
}

void queue_submit(struct request_queue *queue, struct request *request) {
    pthread_mutex_lock(&queue->lock);
    if (!queue->is_closed) {
        struct request **end = &queue->first;
        while (*end) end = &(*end)->next;
        *end = request;
        pthread_cond_broadcast(&queue->changed);
    }
    while (!request->is_done && !queue->is_closed) pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    if (!request->code) request_refuse(request, HTTP_UNAVAILABLE, "ndlife is stopping");
}

struct request *queue_wait(struct request_queue *queue, double seconds) {
    double whole, part = modf(clock_seconds() + seconds, &whole);
    struct timespec end = {(time_t)whole, (long)(1e9 * part)};
    pthread_mutex_lock(&queue->lock);
    while (!queue->first && !pthread_cond_clockwait(&queue->changed, &queue->lock, CLOCK_MONOTONIC, &end)) continue;
    struct request *request = queue->first;
    pthread_mutex_unlock(&queue->lock);
    return request;
}

void queue_finish(struct request_queue *queue, struct request *request) {
    pthread_mutex_lock(&queue->lock);
    queue->first = request->next;
    request->is_done = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void queue_close(struct request_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    queue->first = NULL;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}
