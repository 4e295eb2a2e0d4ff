/* A search, for the files that implement its public functions, and for ndlife-mpi. */
#ifndef NDLIFE_ANALYSIS_RESULTS_SEARCH_H
#define NDLIFE_ANALYSIS_RESULTS_SEARCH_H

#include "analysis/objects/tally.h"
#include "analysis/results/seed_set.h"
#include "analysis/search/batch.h"
#include "util/label.h"

/* Of the JSON that a search is saved as. */
#define SEARCH_FORMAT "ndlife-search"
enum { SEARCH_VERSION = 1 };

/* Adds at least one soup of a range of which the search holds none, and calls search_progress as it goes. */
typedef ndlife_status search_runner_fn(ndlife_search *search, struct seed_range range);

struct ndlife_search {
    ndlife_context *context;
    struct rule rule;
    char *rule_text, *rule_with_ranges;
    struct batch *batch;
    ndlife_search_summary summary; /* only its settings are always up to date */

    struct seed_set seeds;
    struct batch_result result;
    struct tally tally;

    search_runner_fn *runner; /* ndlife-mpi has its own */
    /* If not null, it is called with each report of progress. */
    void (*on_progress)(void *user);
    void *on_progress_user;
};

extern const char *const fate_names[FATES];

/* For when the seeds, the result and the tally agree. NDLIFE_CANCELLED if the caller wants the search to end. */
ndlife_status search_progress(ndlife_search *search);
/* A merge in which either may hold all the soups of the other. */
ndlife_status search_catch_up(ndlife_search *search, const ndlife_search *saved);
/* Forgets all soups. */
void search_clear(ndlife_search *search);
/* The fewest digits that read back as the same number, whatever the locale. */
struct label label_of_real(double number);

#endif
