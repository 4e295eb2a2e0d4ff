/* Walks a list of names with commas between them. Empty names count. */
#ifndef NDLIFE_APPS_BENCH_LIST_H
#define NDLIFE_APPS_BENCH_LIST_H

#include <stdbool.h>
#include <string.h>

struct list_item {
    const char *text; /* null past the end */
    int length;
};

static inline struct list_item list_first(const char *list) {
    return (struct list_item){list, (int)strcspn(list, ",")};
}

static inline struct list_item list_next(struct list_item item) {
    return item.text[item.length] ? list_first(item.text + item.length + 1) : (struct list_item){0};
}

static inline bool item_is(struct list_item item, const char *name) {
    return strlen(name) == (size_t)item.length && !strncmp(item.text, name, (size_t)item.length);
}

#endif
