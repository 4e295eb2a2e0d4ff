/* A search whose seeds are shared out. In each round, every rank runs as many as take it about a second, and rank 0
 * merges what they found. */
#ifndef NDLIFE_APPS_MPI_SHARED_SEARCH_H
#define NDLIFE_APPS_MPI_SHARED_SEARCH_H

#include "ndlife.h"

/* On rank 0: makes a search that has no seeds yet run on all ranks. */
ndlife_status share_search(ndlife_search *search);

#endif
