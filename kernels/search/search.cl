/* Advances many arenas, one for each group. `starts` has two offsets in words for each: in `arenas` and in `scratch`.
 */
#include "common/progress.h"
#include "search/advance.h"

#ifndef ARENA_KIND
#define ARENA_KIND MANY_BY_AXES
#endif

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void advance(global ulong *arenas, global ulong *scratch,
                                                                            global const ulong *starts,
                                                                            global const uint *rule,
                                                                            PROGRESS_PARAMETERS) {
    LOCAL u32 latest[2];
    BEGIN_KERNEL();
    if (ITEM == 0) latest[0] = latest[1] = 0;
    global const ulong *start = starts + 2 * get_group_id(0);
    advance_arena(arenas + start[0], scratch + start[1], (global const struct arena_rule *)rule, ARENA_KIND, latest);
    END_KERNEL();
}
