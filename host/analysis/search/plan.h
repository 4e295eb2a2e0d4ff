/* What all the soups of a batch share, and what each thread keeps between soups. */
#ifndef NDLIFE_ANALYSIS_SEARCH_PLAN_H
#define NDLIFE_ANALYSIS_SEARCH_PLAN_H

#include "analysis/objects/classifier.h"
#include "analysis/search/cpu/backend.h"
#include "analysis/search/layout.h"
#include "analysis/search/symmetry.h"

/* Fates depend on these, so none but `advance` may depend on the machine. */
struct batch_plan {
    ndlife_context *context;
    struct batch_settings settings;
    struct arena_stencil stencil;
    struct symmetry symmetry;
    struct extent block; /* that a soup starts in */
    uint64_t threshold;  /* as soup_threshold */
    int32_t margin;      /* of an arena round its cells */
    int32_t gap;         /* the empty layers behind a spaceship that may be removed */
    double most_words;   /* a soup that needs a larger arena has exploded */
    advance_fn *advance;
};

/* Free it after a failure too. */
ndlife_status batch_plan_new(ndlife_context *context, const struct batch_settings *settings, struct batch_plan *plan);
void batch_plan_free(struct batch_plan *plan);
/* Replaces the runs with the cells of a seed's soup. */
ndlife_status plan_make_soup(const struct batch_plan *plan, uint64_t seed, run_list *runs);
/* The extent with a margin; on a bounded axis, the grid. */
struct extent plan_interior(const struct batch_plan *plan, struct extent cells);

struct worker {
    _Alignas(64) const struct batch_plan *plan;
    struct watch watch;
    struct classifier *classifiers[2]; /* for short periods and for all; made on first use */
    run_list runs, part;               /* a soup's cells, and some of them */
    word_list layers;                  /* a bit for each layer of an axis that has cells */
    LIST(int64_t) cells;               /* for the classifier, as are the states */
    LIST(uint8_t) states;
    word_list scratch; /* for the kernels */
    struct tally tally;
    struct fate_count fates[FATES];
};

void worker_free(struct worker *worker);
/* Separates the runs into objects. The worker's `cells` are then those of the separation. */
ndlife_status worker_separate(struct worker *worker, const struct run *runs, size_t count, bool any_period,
                              struct separation *separation);

#endif
