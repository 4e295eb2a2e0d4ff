#include "engines/known_answers.h"

#include "common/hash.h"
#include "rule/text.h"

#include <inttypes.h>
#include <string.h>

/* Each case costs a kernel build, so there is one for each key width and one for each kind of tile or brick. The
 * dimensions ascend within each kind of engine, and again among its cases on grids. tests/test_selftest.c derives the
 * answers from the oracle. */
const struct known_answer known_answers[KNOWN_ANSWERS] = {
    {"32-bit keys", {"cl-sort", "cpu-hash"}, false, 2, "B3/S23", 1, 160, 12000, 6, 6870, 0x1f55559dff8709c2, 0},
    {"64-bit keys", {"cl-sort", "cpu-hash"}, true, 3, "B3/S23", 300, 4, 14, 3, 17858, 0xfbd83a0b6f0662d4, 0},
    {"128-bit keys", {"cl-sort", "cpu-hash"}, true, 6, "B4/S2", 300, 2, 4, 1, 23201, 0x6aee628c7cb08d1f, 0},
    {"2D tiles", {"cl-tile", "cpu-tile", "hashlife"}, false, 2, "B3/S23", 4, 60, 1500, 43, 2374, 0xe0f302d6a4958d58, 0},
    {"3D tiles", {"cl-tile", "cpu-tile", "hashlife"}, false, 3, "B3/S456", 4, 8, 100, 12, 8798, 0xb169cf426a7c6805, 0},
    {"4D tiles", {"cl-tile", "cpu-tile", "hashlife"}, false, 4, "B3/S23", 4, 4, 16, 4, 2213, 0x1f880c94ddbb2829, 0},
    {"2D tiles on a grid",
     {"cl-tile", "cpu-tile"},
     false,
     2,
     "B2-a3/S12e34/5:K102*+1,99",
     1,
     99,
     4000,
     43,
     6574,
     0x92c4a0ba8b36ee86,
     0},
    {"3D tiles on a grid",
     {"cl-tile", "cpu-tile"},
     false,
     3,
     "B45/S4/5:T35,21,19",
     1,
     19,
     900,
     12,
     6499,
     0x629f73c6224f1be1,
     0},
    {"3D tiles within walls",
     {"cl-tile", "cpu-tile"},
     true,
     3,
     "B13/S0246/3V:P35,21,19",
     1,
     19,
     900,
     12,
     8092,
     0x6c0a781e170d3019,
     0},
    {"4D tiles on a grid",
     {"cl-tile", "cpu-tile"},
     false,
     4,
     "B4/S34/3:T9,13,9,11",
     1,
     9,
     300,
     3,
     1667,
     0xee415dcf94132c8e,
     0},
    {"2D bricks", {"cl-brick", "cpu-brick"}, false, 2, "B3/S23", 1, 500, 90000, 4, 66872, 0xc3430b413c49a6bb, 0},
    {"3D bricks", {"cl-brick", "cpu-brick"}, true, 3, "B3/S456", 300, 4, 14, 3, 17910, 0x4355a3fa0019a570, 0},
    {"6D bricks", {"cl-brick", "cpu-brick"}, true, 6, "B4/S2", 300, 2, 4, 1, 23201, 0x6aee628c7cb08d1f, 0},
    {"folded axes", {"fold"}, false, 5, "B3/S23", 2, 6, 14, 3, 5128, 0xf96fd83d45e34b32, 3},
    {"a tree with states", {"hashlife"}, false, 2, "B2-a3/S12e34/5", 3, 40, 700, 77, 14139, 0x6be211b07b2b253f, 0},
};

bool known_answer_suits(const struct known_answer *known, const struct engine_type *type) {
    for (size_t i = 0; i < COUNT_OF(known->engines) && known->engines[i]; i++)
        if (!strcmp(known->engines[i], type->name)) return true;
    return false;
}

/* Whether it has dying states and a grid, which tiles have further code for. */
static bool is_extended(const struct known_answer *known) {
    return strchr(known->rule, ':');
}

size_t known_answer_like(const struct engine_type *type, const struct rule *rule) {
    bool is_moore = rule->neighbourhood == MOORE;
    bool wants_extended = !is_moore || rule->dying_states || rule->has_table || rule_is_bounded(rule);
    size_t best = KNOWN_ANSWERS;
    for (size_t i = 0; i < KNOWN_ANSWERS; i++) {
        const struct known_answer *known = &known_answers[i];
        if (!known_answer_suits(known, type) || (is_extended(known) && !wants_extended)) continue;
        if (is_moore && strchr(known->rule, 'V')) continue;
        if (best == KNOWN_ANSWERS || known->dims <= rule->dims) best = i;
    }
    return best;
}

ndlife_status known_answer_start(const struct known_answer *known, cells_fn *take, void *user) {
    int64_t corner[ENGINE_MAX_DIMS] = {0}, cells[BATCH_NUMBERS] = {0};
    uint64_t state = 0;
    size_t count = 0;
    for (unsigned draw = 0; draw < known->clumps * known->draws; draw++) {
        for (unsigned axis = 0; axis < known->dims - known->flat_axes; axis++) {
            if (draw % known->draws == 0)
                corner[axis] = (int64_t)(mix64(state += GOLDEN_GAMMA) >> 24) - (INT64_C(1) << 39);
            if (is_extended(known)) corner[axis] = -(int64_t)(known->side / 2);
            cells[count * known->dims + axis] = corner[axis] + (int64_t)(mix64(state += GOLDEN_GAMMA) % known->side);
        }
        if (++count < BATCH_NUMBERS / ENGINE_MAX_DIMS) continue;
        TRY(take(user, cells, count));
        count = 0;
    }
    return take(user, cells, count);
}

static ndlife_status add_cells(void *user, const int64_t *cells, size_t count) {
    struct engine *engine = user;
    return cells_to_strips(engine->rule->dims, cells, count, engine_add, engine);
}

static ndlife_status expect(struct engine *engine, const struct box *box, uint64_t population, uint64_t digest) {
    struct big found;
    uint64_t found_digest;
    TRY(engine->type->count(engine, box, &found));
    TRY(engine->type->digest(engine, box, &found_digest));
    if (*found.limbs == population && found_digest == digest) return NDLIFE_OK;
    return FAIL(engine->context, NDLIFE_DEVICE_FAILURE,
                "wrong answer: %" PRIu64 " cells with digest %016" PRIx64 ", not %" PRIu64 " with %016" PRIx64,
                *found.limbs, found_digest, population, digest);
}

/* What the host makes of some cells. */
struct tally {
    unsigned dims;
    uint64_t population, digest;
    struct box bounds;
};

static ndlife_status tally_cells(void *user, const int64_t *cells, size_t count) {
    struct tally *tally = user;
    tally->population += count;
    tally->digest += cells_digest(tally->dims, cells, count);
    box_extend(&tally->bounds, tally->dims, cells, count);
    return NDLIFE_OK;
}

static ndlife_status tally_strips(void *tally, const struct strips *strips) {
    return strips_to_cells(strips, tally_cells, tally);
}

/* Replaces the cells with a soup, and compares each query and a read with the host's own soup. */
static ndlife_status check_edits_and_queries(struct engine *engine, const struct known_answer *known) {
    unsigned dims = known->dims;
    struct soup soup = {.dims = dims, .axes = 2, .seed = 1, .copies = 1, .density = 0.4};
    soup.box = grid_box(&engine->rule->grid, dims);
    for (unsigned axis = 0; axis < dims; axis++) soup.size[axis] = axis < soup.axes ? 70 : 1;
    struct tally made = {.dims = dims, .bounds = empty_box}, read = made;
    struct density_grid one_bin = {.box = whole_lattice, .bins = 1};
    struct box bounds;
    uint64_t binned = 0;
    TRY(soup_visit(engine->context, &soup, tally_strips, &made));
    TRY(engine->type->clear(engine, &whole_lattice));
    TRY(engine_add_soup(engine, &soup));
    TRY(engine->type->prepare(engine, 1));
    TRY(expect(engine, &made.bounds, made.population, made.digest));
    TRY(engine->type->bounds(engine, &whole_lattice, &bounds));
    TRY(engine_density(engine, &one_bin, &binned));
    TRY(engine_drain(engine, &whole_lattice, tally_cells, &read));
    bool has_same_bounds = box_covers(&bounds, dims, &made.bounds) && box_covers(&made.bounds, dims, &bounds);
    if (has_same_bounds && binned == made.population && read.digest == made.digest) return NDLIFE_OK;
    return FAIL(engine->context, NDLIFE_DEVICE_FAILURE, "wrong answer: a soup's bounds, density or cells differ");
}

static ndlife_status tally_states(void *user, const struct strips *strips) {
    uint64_t *counts = user;
    counts[strips->decay] += strips_population(strips);
    return NDLIFE_OK;
}

static ndlife_status check_states(struct engine *engine, uint64_t digest) {
    uint64_t counted[MOST_STATES] = {0}, visited[MOST_STATES] = {0}, read_digest;
    TRY(engine_count_states(engine, &whole_lattice, counted));
    TRY(engine_visit(engine, &whole_lattice, tally_states, visited));
    TRY(engine_digest_by_cells(engine, &whole_lattice, &read_digest));
    if (read_digest == digest && !memcmp(counted, visited, sizeof counted)) return NDLIFE_OK;
    return FAIL(engine->context, NDLIFE_DEVICE_FAILURE, "wrong answer: the cells' states or their counts differ");
}

static ndlife_status run(struct engine *engine, const struct known_answer *known) {
    uint64_t done;
    TRY(known_answer_start(known, add_cells, engine));
    TRY(engine->type->prepare(engine, known->generations));
    TRY(engine->type->step(engine, known->generations, &done));
    TRY(expect(engine, &whole_lattice, known->population, known->digest));
    if (engine->rule->dying_states) TRY(check_states(engine, known->digest));
    return check_edits_and_queries(engine, known);
}

ndlife_status known_answer_check(ndlife_context *context, const struct known_answer *known,
                                 const struct engine_type *type) {
    struct rule rule = {0};
    struct engine *engine = NULL;
    ndlife_status status = rule_parse(context, known->rule, known->dims, &rule);
    if (!status) status = engine_new(type, context, &rule, &engine);
    if (!status) status = run(engine, known);
    engine_free(engine);
    rule_free(context, &rule);
    if (!status || status == NDLIFE_CANCELLED) return status;
    return FAIL(context, status, "%s: %s", known->name, context->message);
}
