/* Lays keys out anew without bringing them to the host, which sees only a bitmap of each axis. */
#ifndef NDLIFE_ENGINES_CL_SORT_REPACK_H
#define NDLIFE_ENGINES_CL_SORT_REPACK_H

#include "engines/cl_sort/query.h"

/* As key_set_pack. It gives a new layout, and fills the empty array `to`, whose width it sets. After a failure it has
 * given nothing. The layout is also null if the axes are so long that the host should repack. */
ndlife_status device_keys_repack(struct device_keys keys, const struct rule *rule, uint64_t horizon,
                                 struct key_layout **layout, struct live_array *to);

#endif
