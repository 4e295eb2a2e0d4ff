/* Makes a soup on the device, as keys. */
#ifndef NDLIFE_ENGINES_CL_SORT_SOUP_H
#define NDLIFE_ENGINES_CL_SORT_SOUP_H

#include "engines/cl_sort/live_array.h"
#include "engines/keys/key_layout.h"

/* A layout over the soup's bounds. It is null if the soup is too small for kernels to pay, or so scattered that only
 * its cells can give a good layout. */
ndlife_status device_soup_layout(ndlife_context *context, const struct rule *rule, const struct soup *soup,
                                 uint64_t horizon, struct key_layout **layout);
/* Fills an empty array. Several copies are sorted in one buffer, and NDLIFE_OUT_OF_MEMORY means that they exceed it. */
ndlife_status device_soup_make(const struct soup *soup, const struct key_layout *layout, struct live_array *live);

#endif
