/* Reading JSON, through Jansson. */
#ifndef NDLIFE_IO_JSON_H
#define NDLIFE_IO_JSON_H

#include "io/source.h"

#include <jansson.h>

/* Reads a file that holds one object, called `what` in messages. Release it with json_decref. */
ndlife_status json_read_object(struct source *source, const char *what, json_t **object);
/* False unless the value is a whole number from 0 to 2^64 - 1. It may be null. */
bool json_to_count(const json_t *value, uint64_t *count);

#endif
