/* A search as JSON. */
#ifndef NDLIFE_ANALYSIS_RESULTS_WRITE_H
#define NDLIFE_ANALYSIS_RESULTS_WRITE_H

#include "io/destination.h"

/* Replaces the file of an open destination. It can be called again, even after a failure. */
ndlife_status search_write_file(ndlife_search *search, struct destination *destination);

#endif
