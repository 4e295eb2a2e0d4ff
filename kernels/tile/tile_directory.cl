/* The kernels that keep the tile directory and sum up its cells, for any dimension and rule. */
#include "tile/directory.h"
#include "tile/query.h"

TILE_KERNEL(wake, struct wake_memory, wake_tiles(&tiles, group, &shared))
TILE_KERNEL(link, u32, link_tiles(&tiles, group))
TILE_KERNEL(collect, struct batch, collect_tiles(&tiles, group, &shared))
TILE_KERNEL(rehash, u32, rehash_tiles(&tiles, group))
TILE_KERNEL(enlist, struct batch, enlist_tiles(&tiles, group, &shared))

ACCESS_KERNEL(count, struct reduction, count_cells(&tiles, group, &access, &shared))
ACCESS_KERNEL(bounds, struct reduction, bound_cells(&tiles, group, &access, &shared))
ACCESS_KERNEL(digest, struct reduction, digest_cells(&tiles, group, &access, &shared))

/* Zeroes `count` words of a buffer. */
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void tile_zero(global u32 *words, u64 first, u64 count,
                                                                              PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    u64 group = get_group_id(0), groups = get_num_groups(0);
    for (u64 i = count * group / groups + ITEM; i < count * (group + 1) / groups; i += ITEMS) words[first + i] = 0;
    END_KERNEL();
}
