/* The queries and edits of engine.h, for keys that are on the device. They leave `live` as it is, and it must hold a
 * cell. */
#ifndef NDLIFE_ENGINES_CL_SORT_QUERY_H
#define NDLIFE_ENGINES_CL_SORT_QUERY_H

#include "engines/cl_sort/live_array.h"
#include "engines/keys/key_layout.h"

struct device_keys {
    const struct live_array *live;
    struct key_layout *layout;
    struct buffer *tables; /* the layout's. The first query that needs them fills it, and the caller releases it */
};

/* Fills `tables`, unless they are there. */
ndlife_status device_keys_upload_tables(struct device_keys keys);
ndlife_status device_keys_count(struct device_keys keys, const struct box *box, uint64_t *count);
ndlife_status device_keys_bounds(struct device_keys keys, const struct box *box, struct box *bounds);
ndlife_status device_keys_digest(struct device_keys keys, const struct box *box, uint64_t *digest);
/* As key_set_bin, with so many bins. */
ndlife_status device_keys_bin(struct device_keys keys, const struct box *box, const struct density_grid *grid,
                              size_t bin_count, uint64_t *counts);
/* A cursor over the whole lattice runs no kernel, so it can rescue the cells from a device whose kernels fail. */
ndlife_status device_keys_read(struct device_keys keys, const struct box *box, ndlife_cursor **cursor);
/* Appends the keys that are inside the box, or those outside it, to another array. */
ndlife_status device_keys_keep(struct device_keys keys, const struct box *box, bool inside, struct live_array *to);

#endif
