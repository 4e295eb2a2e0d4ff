/* The kernels that add, clear and fetch tiles, fill a density grid and count states. Many runs need none of them. */
#include "tile/edit.h"
#include "tile/query.h"
#include "tile/soup.h"

ACCESS_KERNEL(soup, u32, make_soup(&tiles, group, &access))
ACCESS_KERNEL(find, struct batch, find_staged(&tiles, group, &access, &shared))
ACCESS_KERNEL(enter, u32, enter_new_tiles(&tiles, group))
ACCESS_KERNEL(add, u32, add_staged(&tiles, group, &access))
ACCESS_KERNEL(clear, u32, clear_box(&tiles, group, &access))
ACCESS_KERNEL(select, struct batch, select_tiles(&tiles, group, &access, &shared))
ACCESS_KERNEL(pack, u32, pack_selected(&tiles, group, &access))
ACCESS_KERNEL(density, u32, bin_cells(&tiles, group, &access))
ACCESS_KERNEL(states, struct state_counts, count_by_state(&tiles, group, &access, &shared))
