/* What common objects are called. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_NAMES_H
#define NDLIFE_ANALYSIS_OBJECTS_NAMES_H

#include "rule/rule.h"

struct named_object {
    const char *code, *name;
    const char *rule; /* in which it was named */
};

const struct named_object *named_objects(size_t *count);
/* Null if it has none. An object keeps its name in any rule of two states on the Moore neighbours of range 1. */
const char *object_name(const struct rule *rule, const char *code);

#endif
