/* The table of engines, and the choice among them. */
#ifndef NDLIFE_WORLD_CHOICE_H
#define NDLIFE_WORLD_CHOICE_H

#include "engines/engine.h"

struct job {
    const struct rule *rule;
    double population;
    double tiles;       /* that the cells would fill; 0 if they are in tiles already */
    double generations; /* still to run */
    double age;         /* generations run so far */
    double memory;      /* the budget */
    double boxed_tiles; /* in a box round all the cells and their neighbours; 0 if unknown */
};

/* The two halves of the choice, from the job alone. */
bool job_suits_tiles(const struct job *job);
bool job_repays_gpu(const struct job *job, bool on_tiles);

/* A cell engine would spend hours on one generation. Tiles then either run, or say at once that they do not fit. */
bool job_is_hopeless_on_cells(const struct job *job);

/* Whether the context and the rule allow fold, and whether it is then the fastest for cells within the box. */
bool may_fold(const ndlife_context *context, const struct rule *rule);
bool box_suits_fold(const struct box *box, unsigned dims);

ndlife_status check_engine_name(ndlife_context *context, const char *name);
/* The engine that the context names; null when it leaves a choice. */
const struct engine_type *named_engine(const ndlife_context *context);
/* Fails if what the context asks for cannot run the rule, or has no device to run on. */
ndlife_status check_engine_request(ndlife_context *context, const struct rule *rule);
bool must_be_native(const ndlife_context *context);
bool must_use_opencl(const ndlife_context *context);
const struct engine_type *engine_of_kind(bool tiles, bool opencl);
bool engine_is_tiled(const struct engine_type *type);
/* Adds a batch to the engine that `user` points to. */
batch_fn engine_take;
/* The fastest engine for the job, where the context names none. */
const struct engine_type *choose_engine(ndlife_context *context, const struct job *job);

#endif
