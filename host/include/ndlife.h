/* ndlife: Life-like automata on an N-dimensional lattice.
 *
 * A context holds the options, the memory budget, the threads and the OpenCL device. A world lives in a context and
 * holds a rule, a generation and the live cells:
 *
 *     ndlife_context *context = ndlife_context_new();
 *     ndlife_world *world = NULL;
 *     uint64_t population;
 *     if (ndlife_world_load(context, "glider.txt", NULL, 4, "B3/S23", &world) || ndlife_world_step(world, 6) ||
 *         ndlife_world_population(world, &population))
 *         fprintf(stderr, "%s\n", ndlife_message(context));
 *     ndlife_world_free(world);
 *     ndlife_context_free(context);
 *
 * Cells are int64 coordinates, x first; an array of n cells holds n * dims numbers. A box is two arrays of dims
 * numbers, `min` and `max`, both inclusive; two null pointers mean the whole lattice.
 *
 * A rule may have dying states, from 2 up; 0 is dead and 1 is live. Calls that take no state add live cells, and count,
 * read and clear all that are not dead. A rule may also end in a grid, as in B3/S23:T64,64.
 *
 * The library never prints and never exits. One thread at a time may use a context and what was made from it;
 * separate contexts are independent. Every function named _free accepts a null pointer. */
#ifndef NDLIFE_H
#define NDLIFE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define NDLIFE_API __attribute__((visibility("default")))
#else
#define NDLIFE_API
#endif

#define NDLIFE_VERSION "0.1.0"

/* An array of this many numbers holds a cell of any world. Above 12 dimensions only fold runs: it takes cells that are
 * 0 on every axis after the third, under a Moore rule of range 1. */
#define NDLIFE_MAX_DIMS 64

/* Of a rule, with the dead one. */
#define NDLIFE_MAX_STATES 256

/* The version of the library that is linked in. */
NDLIFE_API const char *ndlife_version(void);

typedef enum {
    NDLIFE_OK = 0,
    NDLIFE_BAD_INPUT,      /* a malformed file, rule or option, or a request that cannot be met as it is put */
    NDLIFE_OUT_OF_MEMORY,  /* the budget, the host or the device is full */
    NDLIFE_DEVICE_FAILURE, /* OpenCL is missing, or failed */
    NDLIFE_IO_FAILURE,     /* reading or writing failed, or the disk is full */
    NDLIFE_OUT_OF_RANGE,   /* a coordinate or a count would pass 64 bits */
    NDLIFE_CANCELLED,      /* the cancel function asked to stop */
    NDLIFE_PIPE_CLOSED,    /* the reader of an output went away; seen only if SIGPIPE is ignored */
} ndlife_status;

/* ---- Contexts ---- */

typedef struct ndlife_context ndlife_context;

/* Null if memory is exhausted. Starts neither threads nor OpenCL. */
NDLIFE_API ndlife_context *ndlife_context_new(void);
/* Free the context's worlds, cursors, outputs and checkpoints first. */
NDLIFE_API void ndlife_context_free(ndlife_context *context);
/* One line on the latest failure; valid until the next call that uses the context. */
NDLIFE_API const char *ndlife_message(const ndlife_context *context);

/* Set these options before the context's first world is made. */

/* "auto" (the default), an engine's name, or "opencl" or "cpu" for the best of that kind. A named engine runs or
 * refuses; it never hands over to another. */
NDLIFE_API ndlife_status ndlife_set_engine(ndlife_context *context, const char *name);
/* An index from ndlife_list_devices, "gpu", "cpu", or part of a name. A named device is used or the run fails. */
NDLIFE_API ndlife_status ndlife_set_device(ndlife_context *context, const char *device);
/* "cpu" or "gpu" forces that shape of kernel on any device. */
NDLIFE_API ndlife_status ndlife_set_kernel_shape(ndlife_context *context, const char *shape);
/* The CPUs in the affinity mask, or the cgroup's CPU quota if that is less. */
NDLIFE_API unsigned ndlife_default_threads(void);
NDLIFE_API ndlife_status ndlife_set_threads(ndlife_context *context, unsigned threads);
/* Host and device each get this cap, and share it when their memory is one. The default is 80% of what is free. */
NDLIFE_API ndlife_status ndlife_set_memory(ndlife_context *context, uint64_t bytes);
/* The bytes that the caller could still take for itself: what the cap leaves, or what is free if that is less. */
NDLIFE_API uint64_t ndlife_spare_memory(const ndlife_context *context);

/* Called several times a second during a step, on the stepping thread. It must not use the context. The population
 * stops at UINT64_MAX. */
typedef void ndlife_progress_fn(void *user, uint64_t generation, uint64_t population);
NDLIFE_API void ndlife_set_progress(ndlife_context *context, ndlife_progress_fn *progress, void *user);

/* Asked often during long work of any kind (reading, stepping, writing), on the calling thread, so it must be cheap.
 * Returning true ends that work with NDLIFE_CANCELLED. */
typedef bool ndlife_cancel_fn(void *user);
NDLIFE_API void ndlife_set_cancel(ndlife_context *context, ndlife_cancel_fn *cancelled, void *user);

/* Receives one line for each thing that the user should know of but that is no failure. */
typedef void ndlife_warning_fn(void *user, const char *message);
NDLIFE_API void ndlife_set_warning(ndlife_context *context, ndlife_warning_fn *warning, void *user);

/* ---- Devices ---- */

/* Made only by the library, so fields may be added at the end. */
typedef struct {
    unsigned index;
    const char *name, *platform, *driver, *version;
    const char *type; /* "gpu", "cpu" or "accelerator" */
    unsigned compute_units;
    uint64_t memory_bytes, max_buffer_bytes;
    bool is_default; /* the one that an OpenCL engine takes when none is named */
} ndlife_device_info;

/* Calls `visit` for each OpenCL device; the info lasts for that call. A machine without any is no failure. */
typedef void ndlife_device_fn(void *user, const ndlife_device_info *device);
NDLIFE_API ndlife_status ndlife_list_devices(ndlife_context *context, ndlife_device_fn *visit, void *user);

/* Runs known answers through every engine, and every kernel shape on the context's device, and calls `visit` after
 * each. `shape` is null for a native engine, and `failure` is null for a pass. Fails if any check did. */
typedef void ndlife_check_fn(void *user, const char *engine, const char *shape, const char *failure, double seconds);
NDLIFE_API ndlife_status ndlife_selftest(ndlife_context *context, ndlife_check_fn *visit, void *user);

/* ---- Measuring ---- */

/* Times every kernel from OpenCL's events. Set it before the context's first world is made. */
NDLIFE_API void ndlife_set_profiling(ndlife_context *context, bool on);

/* Made only by the library, so fields may be added at the end. */
typedef struct {
    const char *name; /* "emit", "sort", "run-length", "compact", "tile step", "directory", "upload", "download"... */
    double seconds;
    uint64_t launches;
    uint64_t bytes; /* of global memory that the stage has to read and write */
} ndlife_stage_info;

/* Calls `visit`, unless it is null, for each stage that ran since the last call, and starts afresh. `host_waits`,
 * unless it is null, gets how often the host waited for the device. Native engines have no stages. */
typedef void ndlife_stage_fn(void *user, const ndlife_stage_info *stage);
NDLIFE_API ndlife_status ndlife_take_profile(ndlife_context *context, ndlife_stage_fn *visit, void *user,
                                             uint64_t *host_waits);
/* The bytes that have moved between the host and the context's OpenCL device since it was opened. Memory that the
 * device works on in place does not move, and ndlife_measure_copy does not count. */
NDLIFE_API void ndlife_transferred_bytes(const ndlife_context *context, uint64_t *to_device, uint64_t *from_device);
/* The bytes read plus written in a second by a large copy inside the context's device. */
NDLIFE_API ndlife_status ndlife_measure_copy(ndlife_context *context, double *bytes_per_second);
/* The most bytes that the context has held at once since the last call, on the host and the device together. */
NDLIFE_API uint64_t ndlife_take_peak_memory(ndlife_context *context);

/* ---- Rules ---- */

/* The dimension that a rule implies, as 3 for "3D5..7/6", "Clouds" or "B5/S45:T9,9,9"; else 0, as for a null pointer.
 */
NDLIFE_API unsigned ndlife_rule_dims(const char *rule);
/* Checks a rule that a person typed. Beyond what making a world does, it warns of digits that may have been meant as
 * one number, as in B12/S13, and of a notation for 3D, such as 4555, in fewer dimensions. */
NDLIFE_API ndlife_status ndlife_rule_check(ndlife_context *context, const char *rule, unsigned dims);

/* A rule's name, which may stand wherever its notation does, and a start that shows it well: a soup of this side and
 * density, run for so many generations. `grid` is the suffix for that run, as ":T64", or is empty. */
typedef struct {
    const char *name, *rule;
    unsigned dims;
    const char *grid;
    unsigned side;
    double density;
    unsigned generations;
} ndlife_named_rule;
/* A constant array. A rule for 2D and one for 3D may share a name; the world's dimension then decides. */
NDLIFE_API const ndlife_named_rule *ndlife_named_rules(size_t *count);

/* ---- Worlds ---- */

typedef struct ndlife_world ndlife_world;

/* An empty world at generation 0. A null rule is B3/S23. */
NDLIFE_API ndlife_status ndlife_world_new(ndlife_context *context, unsigned dims, const char *rule,
                                          ndlife_world **world);
/* Reads a pattern file; "-" is standard input. A null format is detected from the content. `dims` pads the file's
 * cells with zeros, and 0 keeps its own. A rule that is not null overrides the file's. On a grid, a file that states no
 * position is centred. A path that names no file may be an apgcode, such as "xq4_153". */
NDLIFE_API ndlife_status ndlife_world_load(ndlife_context *context, const char *path, const char *format, unsigned dims,
                                           const char *rule, ndlife_world **world);
/* The same for the contents of a file, text or binary. */
NDLIFE_API ndlife_status ndlife_world_parse(ndlife_context *context, const void *bytes, size_t size, const char *format,
                                            unsigned dims, const char *rule, ndlife_world **world);
/* Stores up to `capacity` bytes, and none only at the end. A failure ends the load with that status. */
typedef ndlife_status ndlife_read_fn(void *user, void *bytes, size_t capacity, size_t *got);
/* The same for bytes that the caller supplies as they are needed. `name` is for messages. */
NDLIFE_API ndlife_status ndlife_world_load_from(ndlife_context *context, const char *name, ndlife_read_fn *read,
                                                void *user, const char *format, unsigned dims, const char *rule,
                                                ndlife_world **world);
/* An independent world with the same rule, generation and cells, in the same context. */
NDLIFE_API ndlife_status ndlife_world_copy(ndlife_world *world, ndlife_world **copy);
NDLIFE_API void ndlife_world_free(ndlife_world *world);

/* Brings cells to life. They may come in any order and may repeat. After a failure some of them may be alive. A change
 * that breaks the symmetry of a folded world, here or in ndlife_world_clear, moves it to another engine; if fold was
 * named or the world has more than 12 dimensions, it is refused. Cells wrap into a torus or a Klein bottle. If they are
 * wider than the grid, or outside one of another kind, none is added. */
NDLIFE_API ndlife_status ndlife_world_add(ndlife_world *world, const int64_t *cells, size_t count);
/* The same with a state for each cell, or null for all live. State 0 adds nothing, and one that the rule lacks is
 * refused. A cell that comes in two states, or is already there, keeps the lower. */
NDLIFE_API ndlife_status ndlife_world_add_states(ndlife_world *world, const int64_t *cells, const uint8_t *states,
                                                 size_t count);
/* Adds the cells of a random soup that lie in the box. The soup is `copies` blocks of the given size, on the first
 * `axes` axes, with corners in [0, spread); a spread of 0 puts each at the origin. While the world has no engine
 * yet, the cells are made by the first call that needs them, so that call is the one that may run out of memory. On
 * the bounded axes of a grid, the whole soup is centred. */
NDLIFE_API ndlife_status ndlife_world_add_soup(ndlife_world *world, const uint64_t *size, unsigned axes, double density,
                                               uint64_t seed, uint64_t copies, uint64_t spread, const int64_t *min,
                                               const int64_t *max);
typedef enum {
    NDLIFE_ORIENT_AS_GIVEN,
    NDLIFE_ORIENT_RANDOM, /* any of the 2^N N! rotations and reflections about the origin */
} ndlife_orientation;
/* As ndlife_world_add_soup, for a swarm: `copies` copies of the `count` cells, each oriented and then moved by 0 to
 * spread - 1 along every axis. The spread must be at least 1. The world keeps its own copy of the cells. A swarm
 * is not centred; its copies wrap into a torus from any distance. */
NDLIFE_API ndlife_status ndlife_world_add_swarm(ndlife_world *world, const int64_t *cells, size_t count,
                                                ndlife_orientation orientation, uint64_t seed, uint64_t copies,
                                                uint64_t spread, const int64_t *min, const int64_t *max);
/* The same with states, as in ndlife_world_add_states. */
NDLIFE_API ndlife_status ndlife_world_add_swarm_states(ndlife_world *world, const int64_t *cells, const uint8_t *states,
                                                       size_t count, ndlife_orientation orientation, uint64_t seed,
                                                       uint64_t copies, uint64_t spread, const int64_t *min,
                                                       const int64_t *max);
/* Kills the cells in the box. */
NDLIFE_API ndlife_status ndlife_world_clear(ndlife_world *world, const int64_t *min, const int64_t *max);

/* Does ahead of time what a step of this many generations would do first: picks the engine, builds its kernels and
 * uploads the cells. Optional; it lets a caller time set-up apart from stepping. */
NDLIFE_API ndlife_status ndlife_world_prepare(ndlife_world *world, uint64_t generations);
/* Advances the world and waits for the device. After a failure the world is whole, at the last finished generation,
 * unless the device was lost. */
NDLIFE_API ndlife_status ndlife_world_step(ndlife_world *world, uint64_t generations);

/* Why stepping ended. */
typedef enum {
    NDLIFE_STOP_NONE,
    NDLIFE_STOP_GENERATION, /* the last one was reached */
    NDLIFE_STOP_POPULATION, /* it passed a limit */
    NDLIFE_STOP_EXTINCT,
} ndlife_stop;
/* "generation", "population" or "extinct"; null for none. */
NDLIFE_API const char *ndlife_stop_name(ndlife_stop stop);
/* As ndlife_world_step, but ends at the first generation whose population is below `least` or above `most`, which may
 * be the present one. A `least` of 1 thus stops at extinction. Unless the limits are 0 and UINT64_MAX, the cells are
 * counted after every generation. */
NDLIFE_API ndlife_status ndlife_world_step_within(ndlife_world *world, uint64_t generations, uint64_t least,
                                                  uint64_t most, ndlife_stop *stop);

NDLIFE_API unsigned ndlife_world_dims(const ndlife_world *world);
NDLIFE_API uint64_t ndlife_world_generation(const ndlife_world *world);
NDLIFE_API void ndlife_world_set_generation(ndlife_world *world, uint64_t generation);
/* The rule as "B3/S23", and as "born on 3; survives on 2, 3; 26 neighbours". Both last as long as the world. */
NDLIFE_API const char *ndlife_world_rule(const ndlife_world *world);
NDLIFE_API const char *ndlife_world_rule_in_words(const ndlife_world *world);
/* The rule for people: "B13,14,17-19/S13-26", where ndlife_world_rule spells out each count. */
NDLIFE_API const char *ndlife_world_rule_with_ranges(const ndlife_world *world);
/* How many states the rule has, with the dead one: from 2 to NDLIFE_MAX_STATES. */
NDLIFE_API unsigned ndlife_world_states(const ndlife_world *world);
/* Stores the grid's side on each axis, unless `sides` is null; 0 is unbounded, and an axis of side w runs from
 * -floor(w / 2). Returns their product: the number of positions, or 0 if there is no end to them. */
NDLIFE_API double ndlife_world_grid(const ndlife_world *world, uint64_t *sides);
/* The engine that holds the cells, and the name and type ("gpu", "cpu" or "accelerator") of what it runs on. They
 * last until the world next changes. */
NDLIFE_API const char *ndlife_world_engine(const ndlife_world *world);
NDLIFE_API const char *ndlife_world_device(const ndlife_world *world);
NDLIFE_API const char *ndlife_world_device_type(const ndlife_world *world);

/* Fails with NDLIFE_OUT_OF_RANGE past 64 bits. */
NDLIFE_API ndlife_status ndlife_world_population(ndlife_world *world, uint64_t *population);
/* The population in decimal, exact at any size. It lasts until the world next changes. */
NDLIFE_API ndlife_status ndlife_world_population_text(ndlife_world *world, const char **decimal);
/* The cells in a box. Like the other queries, it is answered where the cells are. */
NDLIFE_API ndlife_status ndlife_world_count(ndlife_world *world, const int64_t *min, const int64_t *max,
                                            uint64_t *count);
/* Stores the cells of the box in each state from 1, so ndlife_world_states less one counts. This and the next fail
 * with NDLIFE_OUT_OF_RANGE if a count passes 64 bits. */
NDLIFE_API ndlife_status ndlife_world_count_states(ndlife_world *world, const int64_t *min, const int64_t *max,
                                                   uint64_t *counts);
/* Cuts a box into bins of the given sides, from its lowest corner, and stores the cells in each, x fastest. A side of 0
 * makes the whole axis one bin. `bins` is the length of `counts`, and must be the number of bins. */
NDLIFE_API ndlife_status ndlife_world_density(ndlife_world *world, const int64_t *min, const int64_t *max,
                                              const uint64_t *sides, uint64_t *counts, size_t bins);
/* The smallest box that holds the cells. In an extinct world each min is above its max. */
NDLIFE_API ndlife_status ndlife_world_bounds(ndlife_world *world, int64_t *min, int64_t *max);
/* A sum of hashes of the cells, so it is the same on every engine, and the digests of parts add up. Fails with
 * NDLIFE_OUT_OF_RANGE for a folded world of more than 10 M cells, or one of more than 2^32 on hashlife. */
NDLIFE_API ndlife_status ndlife_world_digest(ndlife_world *world, uint64_t *digest);

/* ---- Composing and comparing worlds ---- */

/* A turn about the origin, and then a move. The turn lists the old axis that each new one is: with "y,-x" the new x is
 * the old y, and the new y is the old x negated. Later axes stay, and a null turn is none. */
typedef struct {
    const char *turn;
    int64_t offset[NDLIFE_MAX_DIMS]; /* 0 on the axes that the world lacks */
} ndlife_transform;

/* The next four make a new world in `context`, with the rule, generation and states of `world`. What they read stays as
 * it is, and may be in other contexts. The cells meet a grid as in ndlife_world_add. A folded world or a tree is listed
 * unless the result has the same form, and NDLIFE_OUT_OF_MEMORY is at once if it is too large for that. */

/* A null transform copies. NDLIFE_OUT_OF_RANGE if a cell would pass int64. */
NDLIFE_API ndlife_status ndlife_world_transform(ndlife_context *context, ndlife_world *world,
                                                const ndlife_transform *transform, ndlife_world **result);
NDLIFE_API ndlife_status ndlife_world_crop(ndlife_context *context, ndlife_world *world, const int64_t *min,
                                           const int64_t *max, ndlife_world **result);
typedef enum {
    NDLIFE_UNION,        /* a cell of both keeps the lower state */
    NDLIFE_INTERSECTION, /* the cells of `world` where `other` has one, in any state */
    NDLIFE_DIFFERENCE,   /* and those where it has none */
} ndlife_operation;
/* Both must have the same dimension. */
NDLIFE_API ndlife_status ndlife_world_combine(ndlife_context *context, ndlife_world *world, ndlife_operation operation,
                                              ndlife_world *other, ndlife_world **result);
/* Refused if a cell is in a state that the new rule lacks. */
NDLIFE_API ndlife_status ndlife_world_with_rule(ndlife_context *context, ndlife_world *world, const char *rule,
                                                ndlife_world **result);

/* Adds the transformed cells of a pattern, which may be in another context and have fewer dimensions. */
NDLIFE_API ndlife_status ndlife_world_place(ndlife_world *world, ndlife_world *pattern,
                                            const ndlife_transform *transform);
/* As ndlife_world_load, but the cells are turned, then centred if they would be, and moved, before they meet a grid. */
NDLIFE_API ndlife_status ndlife_world_load_transformed(ndlife_context *context, const char *path, const char *format,
                                                       unsigned dims, const char *rule,
                                                       const ndlife_transform *transform, ndlife_world **world);

/* Calls `visit` with a turn for each shape that the cells can take, wherever that lies: 8 for a glider and 1 for a
 * block. The first changes nothing. More than 50,000 are refused. A failure of `visit` ends the walk. */
typedef ndlife_status ndlife_turn_fn(void *user, const char *turn);
NDLIFE_API ndlife_status ndlife_world_orientations(ndlife_world *world, ndlife_turn_fn *visit, void *user);

/* The second world of these two may be in another context. */

/* Whether both have the same dimension, and the same cells in the same states. Rules and generations may differ. */
NDLIFE_API ndlife_status ndlife_world_equal(ndlife_world *world, ndlife_world *other, bool *are_equal);
/* Counts the cells that are dead only in `before`, and those that are dead only in `after`. */
NDLIFE_API ndlife_status ndlife_world_count_changes(ndlife_world *before, ndlife_world *after, uint64_t *births,
                                                    uint64_t *deaths);

/* ---- Periods ---- */

typedef enum {
    NDLIFE_KIND_UNKNOWN, /* no repeat within the limit */
    NDLIFE_KIND_EXTINCT,
    NDLIFE_KIND_STILL_LIFE,
    NDLIFE_KIND_OSCILLATOR,
    NDLIFE_KIND_SPACESHIP,
} ndlife_kind;

typedef struct {
    ndlife_kind kind;
    ndlife_stop gave_up;            /* the limit that was reached, when unknown */
    uint64_t period;                /* 0 when unknown or extinct */
    uint64_t first_generation;      /* the first that is of this kind; 0 when unknown */
    uint64_t last_generation;       /* that was looked at */
    int64_t shift[NDLIFE_MAX_DIMS]; /* in one period */
} ndlife_identity;

/* "unknown", "extinct", "still life", "oscillator" or "spaceship". */
NDLIFE_API const char *ndlife_kind_name(ndlife_kind kind);
#define NDLIFE_DEFAULT_IDENTIFY_LIMIT 10000
/* Finds the first generation that is empty or repeats an earlier one, moved or not, within `limit` generations. It
 * steps copies, and leaves the world as it is. Most patterns in 3D and up explode, so a null limit is
 * NDLIFE_DEFAULT_IDENTIFY_LIMIT generations, or until the pattern has grown tenfold and past a million cells. */
NDLIFE_API ndlife_status ndlife_world_identify(ndlife_world *world, const uint64_t *limit, ndlife_identity *identity);

/* ---- Objects ---- */

/* One kind of object, and how many there are. Made only by the library, so fields may be added at the end. */
typedef struct {
    const char *code; /* the apgcode, or its extension: the same for every phase and orientation */
    const char *name; /* such as "block"; null if it has none */
    ndlife_kind kind;
    uint64_t period;
    uint64_t population; /* the least of any phase */
    uint64_t count;
    uint64_t seed;                  /* in a search, the least that gave it; otherwise 0 */
    int64_t shift[NDLIFE_MAX_DIMS]; /* in one period, as the code draws it */
} ndlife_object;

/* A list of objects: commonest first, and then by code. */
typedef struct ndlife_census ndlife_census;

/* The longest period that a census looks for, unless it is given another. */
#define NDLIFE_DEFAULT_CENSUS_PERIOD 1024
/* Splits the cells into objects that repeat by themselves, and counts them. A `max_period` of 0 is the default. The
 * world stays as it is. */
NDLIFE_API ndlife_status ndlife_world_census(ndlife_world *world, uint64_t max_period, ndlife_census **census);
/* Null after the last. It lasts as long as the census. */
NDLIFE_API const ndlife_object *ndlife_census_object(const ndlife_census *census, size_t index);
/* The number of clusters that did not repeat. */
NDLIFE_API uint64_t ndlife_census_unsettled(const ndlife_census *census);
NDLIFE_API void ndlife_census_free(ndlife_census *census);

/* One object where it lies in a world, or one unsettled cluster. Made only by the library. */
typedef struct {
    const char *code, *name; /* both null if it is unsettled, and then the kind is unknown */
    ndlife_kind kind;
    uint64_t period;
    const int64_t *shift; /* in one period */
    /* Its bounds. Across the edge of a torus, they and the cells go on past the edge, so the object is in one piece. */
    const int64_t *min, *max;
    size_t population;
    const int64_t *cells; /* in output order */
    const uint8_t *states;
} ndlife_placed_object;
/* Calls `visit` for each object that a census counts, and each unsettled cluster, in the output order of their first
 * cells. The object lasts for that call. A failure of `visit` ends the walk. */
typedef ndlife_status ndlife_placed_object_fn(void *user, const ndlife_placed_object *object);
NDLIFE_API ndlife_status ndlife_world_visit_objects(ndlife_world *world, uint64_t max_period,
                                                    ndlife_placed_object_fn *visit, void *user);

/* ---- Reading cells ---- */

typedef struct ndlife_cursor ndlife_cursor;

/* Opens a cursor over the cells in the box, in output order: sorted by last axis first. A world refuses to change
 * while it has an open cursor. */
NDLIFE_API ndlife_status ndlife_world_read(ndlife_world *world, const int64_t *min, const int64_t *max,
                                           ndlife_cursor **cursor);
/* Stores up to `capacity` cells, which must be at least 1. A count of 0 is the end. */
NDLIFE_API ndlife_status ndlife_cursor_next(ndlife_cursor *cursor, int64_t *cells, size_t capacity, size_t *count);
/* The same, with the state of each: 1 for a live cell, and more for a dying one. */
NDLIFE_API ndlife_status ndlife_cursor_next_states(ndlife_cursor *cursor, int64_t *cells, uint8_t *states,
                                                   size_t capacity, size_t *count);
NDLIFE_API void ndlife_cursor_free(ndlife_cursor *cursor);

/* ---- Parts of a world ---- */

/* Makes the context number `index` of `count` on this machine that each hold a part of a larger world. It keeps its
 * share of the default memory, takes its turn among equally good devices, and never folds. Set it once, before the
 * context's first world is made. */
NDLIFE_API ndlife_status ndlife_set_part(ndlife_context *context, unsigned index, unsigned count);

/* A strip holds up to 64 cells in dims + 1 numbers: a position, then a mask whose bit i stands for the cell i further
 * along x. Strips move dense cells many times as fast as coordinates do. A failure of `visit` ends the walk. */
typedef ndlife_status ndlife_strip_fn(void *user, const int64_t *strips, size_t count);
/* Hands over each cell in the box once, in no set order. Each strip starts on a live cell. The world refuses to change
 * meanwhile. */
NDLIFE_API ndlife_status ndlife_world_visit_strips(ndlife_world *world, const int64_t *min, const int64_t *max,
                                                   ndlife_strip_fn *visit, void *user);
/* As ndlife_world_add. */
NDLIFE_API ndlife_status ndlife_world_add_strips(ndlife_world *world, const int64_t *strips, size_t count);
/* The same two with states. The strips of one call are all in one. */
typedef ndlife_status ndlife_state_strip_fn(void *user, unsigned state, const int64_t *strips, size_t count);
NDLIFE_API ndlife_status ndlife_world_visit_state_strips(ndlife_world *world, const int64_t *min, const int64_t *max,
                                                         ndlife_state_strip_fn *visit, void *user);
NDLIFE_API ndlife_status ndlife_world_add_state_strips(ndlife_world *world, unsigned state, const int64_t *strips,
                                                       size_t count);

/* ---- Writing files ---- */

typedef struct ndlife_output ndlife_output;

typedef enum { NDLIFE_READING, NDLIFE_WRITING } ndlife_format_use;
/* The name of each format that can be read, or written, from index 0; null after the last. */
NDLIFE_API const char *ndlife_format_name(ndlife_format_use use, size_t index);

/* Checks that the path can be written and that a world of `dims` axes has enough, so call it before a long run.
 * The format comes from the path's extension, else from `format`, which may be null. "-" is standard output. */
NDLIFE_API ndlife_status ndlife_output_open(ndlife_context *context, const char *path, const char *format,
                                            unsigned dims, ndlife_output **output);
/* Takes all the bytes. A failure ends the write with that status. */
typedef ndlife_status ndlife_write_fn(void *user, const void *bytes, size_t size);
/* The same for an output whose bytes go to the caller as they are made. `name` is for messages, and its extension
 * counts as a path's does. It needs no commit. */
NDLIFE_API ndlife_status ndlife_output_open_to(ndlife_context *context, const char *name, ndlife_write_fn *write,
                                               void *user, const char *format, unsigned dims, ndlife_output **output);
/* Whether the path's extension names a format. If it does, ndlife_output_open warns of a `format` that differs. */
NDLIFE_API bool ndlife_path_names_format(const char *path);
/* Refuses what is sure to fail when the world has reached `generation` and the box is written, such as a picture that
 * cannot fit the memory cap, and an export for which the cells already lie too far apart. Optional; call it before a
 * long run, once any picture's look is set. */
NDLIFE_API ndlife_status ndlife_output_check(ndlife_output *output, const ndlife_world *world, uint64_t generation,
                                             const int64_t *min, const int64_t *max);
/* Writes the cells in the box, once. A file is written under a temporary name; pipes and devices are written in
 * place. A .ndl file of a folded world, with no box, holds the folded form. A format of limited dimension, such as
 * RLE, leaves out axes on which the box's min is its max, so it can hold a slice of a world that has more. */
NDLIFE_API ndlife_status ndlife_output_write(ndlife_output *output, ndlife_world *world, const int64_t *min,
                                             const int64_t *max);
/* Gives the written file its name, replacing any other atomically. */
NDLIFE_API ndlife_status ndlife_output_commit(ndlife_output *output);
/* Removes whatever was not committed. */
NDLIFE_API void ndlife_output_free(ndlife_output *output);
/* Removes those files and frees nothing, for a process that is about to call _exit. It accepts a null pointer, and is
 * safe in a signal handler on the thread that uses the output. */
NDLIFE_API void ndlife_output_remove_temporaries(ndlife_output *output);

/* Replaces a file by the caller's own bytes, as an output would. Null bytes only check that the path can be written. */
NDLIFE_API ndlife_status ndlife_write_file(ndlife_context *context, const char *path, const void *bytes, size_t size);

/* ---- Pictures and animations ---- */

/* A PNG, a GIF or the viewer's page. It draws the box of ndlife_output_write, and needs none of the calls below. */
NDLIFE_API bool ndlife_output_is_picture(const ndlife_output *output);

/* Set these before the output is rehearsed or written. Other formats ignore them. */

/* From 16 to 8192 pixels a side. By default a picture shrinks from 960 x 960 to fit its drawing. */
NDLIFE_API ndlife_status ndlife_output_set_size(ndlife_output *output, unsigned width, unsigned height);
/* "flat", "cubes", "slices", or "auto" (the default) to go by the number of axes. */
NDLIFE_API ndlife_status ndlife_output_set_view(ndlife_output *output, const char *view);
/* Up to three, counted from 0 for x: across and down, or for cubes the two level axes and the upright one. Cells are
 * projected along the others, except in slices. */
NDLIFE_API ndlife_status ndlife_output_set_axes(ndlife_output *output, const unsigned *axes, unsigned count);
/* Of the eye on cubes, in degrees: round the upright axis, and above the floor. The default is 35 and 25. */
NDLIFE_API ndlife_status ndlife_output_set_angle(ndlife_output *output, double azimuth, double elevation);
/* Draws cubes, and takes the eye once round them in so many frames; 0 (the default) keeps it still. The output must
 * take frames. If it has had fewer, ndlife_output_write repeats its world for the rest of the turn. */
NDLIFE_API ndlife_status ndlife_output_set_turntable(ndlife_output *output, unsigned frames);
/* What colour shows: "state", "distance" from the picture's centre, an axis ("x", "y", "z", "w", "x4"...), or "auto"
 * (the default) to go by the view and the rule. */
NDLIFE_API ndlife_status ndlife_output_set_colour(ndlife_output *output, const char *by);
/* Bright cells on a dark background. */
NDLIFE_API ndlife_status ndlife_output_set_dark(ndlife_output *output, bool is_dark);
/* UTF-8, in place of the rule, generation and population. An empty text is no caption, and null is the default. */
NDLIFE_API ndlife_status ndlife_output_set_caption(ndlife_output *output, const char *caption);
/* A bare picture is the cells alone, with no caption, axes or margins. */
NDLIFE_API ndlife_status ndlife_output_set_bare(ndlife_output *output, bool is_bare);
/* Of a GIF; the default is 10. */
NDLIFE_API ndlife_status ndlife_output_set_frame_rate(ndlife_output *output, double frames_a_second);

/* A GIF and a page take frames, and so does the path of a PNG or an export with a number in it, such as frame-%04d.png.
 * Give it each world but the last with ndlife_output_add_frame, then the last with ndlife_output_write, all with the
 * same box. */
NDLIFE_API bool ndlife_output_takes_frames(const ndlife_output *output);
NDLIFE_API ndlife_status ndlife_output_add_frame(ndlife_output *output, ndlife_world *world, const int64_t *min,
                                                 const int64_t *max);
/* The scale never changes, and without a rehearsal it holds only what the first frame does. So before the first frame,
 * and for as long as ndlife_output_next_rehearsal returns true, step a copy of the world and give every frame to
 * ndlife_output_rehearse. That happens at most twice. An output that needs no rehearsal ignores one. */
NDLIFE_API bool ndlife_output_next_rehearsal(ndlife_output *output, const int64_t *min, const int64_t *max);
NDLIFE_API ndlife_status ndlife_output_rehearse(ndlife_output *output, ndlife_world *world, const int64_t *min,
                                                const int64_t *max);
/* All of that in one call, which leaves only the commit: advances the world, with a frame at the start, after every so
 * many generations, and at the end. An `every` of 0 gives at most about 120 frames. */
NDLIFE_API ndlife_status ndlife_output_animate(ndlife_output *output, ndlife_world *world, uint64_t generations,
                                               uint64_t every, const int64_t *min, const int64_t *max);

/* ---- Serving the viewer ---- */

/* An HTML output records a run by itself. These two are for a server of the live page, such as `ndlife view`. What they
 * write suits each other within one version of the library, and is no file format. */

/* In place of ndlife_output_write, for HTML: the page, with the output's look, that asks a server for its views. */
NDLIFE_API ndlife_status ndlife_output_write_live_page(ndlife_output *output);
/* A line of JSON on the world, then the cells in the box if there are at most `detail`, or else a density grid of at
 * most so many bins over up to four axes. `detail` is held between 256 and 2^21, and is lowered if memory is short. The
 * whole is under 8 MB. With a count of 0 there is only the line. */
NDLIFE_API ndlife_status ndlife_world_write_view(ndlife_world *world, const int64_t *min, const int64_t *max,
                                                 const unsigned *axes, unsigned count, size_t detail,
                                                 ndlife_write_fn *write, void *user);

/* ---- Checkpoints ---- */

/* A snapshot file that follows a run, and remembers the start that the run came from. */
typedef struct ndlife_checkpoint ndlife_checkpoint;

/* What to do about a file that is already there. */
typedef enum {
    NDLIFE_CHECKPOINT_NEW,      /* refuse it */
    NDLIFE_CHECKPOINT_RESUME,   /* go on from it if it has the same start and rule, else refuse it */
    NDLIFE_CHECKPOINT_IS_INPUT, /* the world was loaded from it: keep its start, unless the rule or dims differ */
} ndlife_checkpoint_mode;

/* Checks that the path can be written, and takes `*world` as the run's start. Resuming frees that world and puts the
 * saved one in its place, or null if the file then fails to load. Until the checkpoint is freed or the process dies,
 * no other checkpoint or output can be opened on the path. A path that ends in .gz is gzipped. */
NDLIFE_API ndlife_status ndlife_checkpoint_open(ndlife_context *context, const char *path, ndlife_checkpoint_mode mode,
                                                ndlife_world **world, ndlife_checkpoint **checkpoint);
/* As ndlife_world_step, with a save after every so many seconds of stepping. One that fails is only a warning. */
NDLIFE_API ndlife_status ndlife_checkpoint_step(ndlife_checkpoint *checkpoint, ndlife_world *world,
                                                uint64_t generations, double seconds);
/* Replaces the file atomically and syncs it. This is for after a failed step too, so it ignores the cancel function,
 * and passes the memory cap if it must. */
NDLIFE_API ndlife_status ndlife_checkpoint_save(ndlife_checkpoint *checkpoint, ndlife_world *world);
NDLIFE_API void ndlife_checkpoint_free(ndlife_checkpoint *checkpoint);
/* As ndlife_output_remove_temporaries. */
NDLIFE_API void ndlife_checkpoint_remove_temporaries(ndlife_checkpoint *checkpoint);

/* ---- Searches and surveys ---- */

/* The objects that soups of one kind have left, and the seeds of those soups. It depends on nothing else: neither on
 * the engine and threads, nor on how the seeds were shared out between runs. */
typedef struct ndlife_search ndlife_search;

typedef struct {
    const char *rule; /* null is B3/S23 */
    unsigned dims;    /* 0 for those of the soup, or of the rule if it implies more */
    unsigned axes;
    uint64_t size[NDLIFE_MAX_DIMS]; /* of a soup, on its first `axes` axes */
    double density;
    const char *symmetry;     /* such as "D4_+4" or "mirror-xz"; null for none */
    uint64_t max_generations; /* a soup that runs longer is unsettled; 0 for the default */
    uint64_t max_population;  /* a soup that spreads with more cells has exploded; 0 for the default */
} ndlife_search_settings;

/* A search that has no seeds yet. */
NDLIFE_API ndlife_status ndlife_search_new(ndlife_context *context, const ndlife_search_settings *settings,
                                           ndlife_search **search);
NDLIFE_API void ndlife_search_free(ndlife_search *search);
/* Adds the soups of seeds `first` to `last`, inclusive, that it does not hold yet. After a failure it is whole, with
 * the soups that were finished. The progress function gets the soups and the objects that the search holds. */
NDLIFE_API ndlife_status ndlife_search_run(ndlife_search *search, uint64_t first, uint64_t last);
/* The same, with a save to the path every so many seconds, and at the end even after a failure. A file that is there
 * is refused, unless `resume` is set: then it is merged in, and must hold no seed outside the range. */
NDLIFE_API ndlife_status ndlife_search_run_saving(ndlife_search *search, uint64_t first, uint64_t last,
                                                  const char *path, bool resume, double seconds);
/* As ndlife_search_run, for a survey of rules: it ends after the first 16 soups if none of them died or settled. */
NDLIFE_API ndlife_status ndlife_search_screen(ndlife_search *search, uint64_t first, uint64_t last);
/* Adds another search, which may be in another context. Shared seeds and different settings are refused. */
NDLIFE_API ndlife_status ndlife_search_merge(ndlife_search *search, const ndlife_search *other);

typedef struct {
    uint64_t soups, seed; /* the least, if there is a soup */
} ndlife_fate;

/* Made only by the library, so fields may be added at the end. */
typedef struct {
    ndlife_search_settings settings; /* with the defaults filled in */
    const char *rule_with_ranges;
    const uint64_t *seeds; /* the first and the last of each range, ascending */
    size_t seed_ranges;
    uint64_t soups;
    ndlife_fate died, settled, unsettled, exploded;
    const char *verdict; /* "dies", "settles", "chaotic" or "explodes"; null without a soup */
    double growth;       /* the cells that the soups ended with, for each that they began with */
    double generations;  /* the mean, until a soup's fate was known */
} ndlife_search_summary;
/* It lasts until the search next changes. */
NDLIFE_API const ndlife_search_summary *ndlife_search_summarise(ndlife_search *search);
/* A list of the objects so far, for the caller to free. */
NDLIFE_API ndlife_status ndlife_search_census(const ndlife_search *search, ndlife_census **census);
/* A new world that holds the soup of a seed, with its symmetry. */
NDLIFE_API ndlife_status ndlife_search_soup(ndlife_search *search, uint64_t seed, ndlife_world **world);

/* A search is saved as one JSON object. A path that ends in .gz is gzipped, and "-" is a standard stream. */
NDLIFE_API ndlife_status ndlife_search_save(ndlife_search *search, const char *path);
NDLIFE_API ndlife_status ndlife_search_load(ndlife_context *context, const char *path, ndlife_search **search);
/* The same for bytes that go to the caller or come from it. A `field` that is not null gives that bare value alone. */
NDLIFE_API ndlife_status ndlife_search_save_to(ndlife_search *search, const char *field, ndlife_write_fn *write,
                                               void *user);
NDLIFE_API ndlife_status ndlife_search_parse(ndlife_context *context, const void *bytes, size_t size,
                                             ndlife_search **search);
/* In place of ndlife_output_write, for a PNG: a sheet of labelled pictures of the objects, spaceships first. */
NDLIFE_API ndlife_status ndlife_output_write_sheet(ndlife_output *output, ndlife_search *search);

/* Each of these two calls `visit` with the text of each rule of a list. A failure of `visit` ends the walk. */
typedef ndlife_status ndlife_rule_fn(void *user, const char *rule);
/* A text file of rules, which may have notes, or be a table with a column "rule". Each rule is checked for `dims`
 * dimensions, or for more if it implies them. */
NDLIFE_API ndlife_status ndlife_read_rules(ndlife_context *context, const char *path, unsigned dims,
                                           ndlife_rule_fn *visit, void *user);
/* "bays" is all his four-digit rules. "intervals:RULE" is all whose birth and survival counts are each an interval
 * within those of RULE, and "subsets:RULE" takes any of them. Over a million rules are refused. */
NDLIFE_API ndlife_status ndlife_list_family(ndlife_context *context, const char *family, unsigned dims,
                                            ndlife_rule_fn *visit, void *user);

#ifdef __cplusplus
}
#endif

#endif
