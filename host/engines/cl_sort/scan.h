/* Runs the kernels of kernels/key_query/ over a live array or a soup, in pieces short enough to cancel between. */
#ifndef NDLIFE_ENGINES_CL_SORT_SCAN_H
#define NDLIFE_ENGINES_CL_SORT_SCAN_H

#include "engines/cl_sort/live_array.h"
#include "engines/keys/key_layout.h"
#include "key_query/request.h"

/* A zeroed struct can be closed. */
struct device_scan {
    struct device *device;
    struct program *program;
    struct buffer request, results;
    uint64_t *host_results;
    size_t results_a_group, most_groups;

    /* The input is the keys of `live` or, if that is null, so many segments of a soup. */
    const struct live_array *live;
    uint64_t segments;
    size_t elements_a_group, elements_a_piece;
    size_t key_work_bytes; /* what a key counts as for device_pace */

    /* The current piece. */
    size_t page;
    uint64_t first;
    uint32_t count, groups;
};

/* A request about keys in this layout. A null box is the whole lattice. */
struct key_request key_request_for(const struct key_layout *layout, enum key_filter filter, const struct box *box);
/* The `packing` of repack_keys. */
struct key_request key_request_to_pack(const struct key_layout *layout);

/* These build the program at first use. Close the scan even after a failure. */
ndlife_status scan_open_keys(struct device_scan *scan, const struct live_array *live, const struct key_request *request,
                             size_t results_a_group);
ndlife_status scan_open_soup(struct device_scan *scan, struct device *device, const struct key_request *request,
                             uint64_t segments);
void scan_close(struct device_scan *scan);

/* Moves on to the first or next piece, and says whether there is one. */
bool scan_next_piece(struct device_scan *scan);
void scan_rewind(struct device_scan *scan);
/* Queues a kernel on the piece. `more` are the arguments that follow the keys. */
ndlife_status scan_queue(const struct device_scan *scan, const char *kernel, const struct argument *more,
                         size_t more_count);
/* Likewise, but waits and fetches any results. */
ndlife_status scan_reduce(struct device_scan *scan, const char *kernel, const struct argument *more, size_t more_count);
/* The sum of the piece's results. */
uint64_t scan_sum(const struct device_scan *scan);

/* How many keys the piece gives: those that the filter keeps, or the soup's cells. */
ndlife_status scan_count(struct device_scan *scan, uint32_t *total);
/* After scan_count: queues the writing of `count` of those keys, from number `first` on, to to[at] and after. */
ndlife_status scan_write(const struct device_scan *scan, uint32_t first, uint32_t count, struct buffer to, uint32_t at);
/* Appends the keys of every piece, which should be about `expected` or somewhat fewer. */
ndlife_status scan_append(struct device_scan *scan, size_t expected, struct live_array *to);
/* A whole scan, which appends the keys of `from` that the request's filter keeps. */
ndlife_status scan_filter(const struct live_array *from, const struct key_request *request, size_t expected,
                          struct live_array *to);

#endif
