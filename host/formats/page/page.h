/* The viewer's page: the files of viewer/, which the build joins into one text, and then its settings. */
#ifndef NDLIFE_FORMATS_PAGE_PAGE_H
#define NDLIFE_FORMATS_PAGE_PAGE_H

#include "io/stream.h"
#include "render/style.h"

/* Fails if the library was built without the page. */
ndlife_status page_check(ndlife_context *context);
/* A recording keeps one frame in every `stride`, and its views follow. With 0, the page asks a server for them. */
void page_write(struct stream *stream, const struct style *style, uint64_t stride);
void page_add_view(struct stream *stream, const char *view, size_t size);

#endif
