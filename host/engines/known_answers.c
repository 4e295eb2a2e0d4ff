#include "engines/known_answers.h"

#include "rule/text.h"
#include "world/choice.h"

#include <inttypes.h>

/* Each case costs a kernel build, so there is one for each key width and one for each kind of tile. The dimensions
 * ascend within each kind of engine. tests/test_selftest.c derives the answers from the oracle. */
const struct known_answer known_answers[KNOWN_ANSWERS] = {
    {"32-bit keys", false, false, 2, "B3/S23", 1, 160, 12000, 6, 6870, 0x1f55559dff8709c2, 0},
    {"64-bit keys", false, true, 3, "B3/S23", 300, 4, 14, 3, 17858, 0xfbd83a0b6f0662d4, 0},
    {"128-bit keys", false, true, 6, "B4/S2", 300, 2, 4, 1, 23201, 0x6aee628c7cb08d1f, 0},
    {"2D tiles", true, false, 2, "B3/S23", 4, 60, 1500, 43, 2374, 0xe0f302d6a4958d58, 0},
    {"3D tiles", true, false, 3, "B3/S456", 4, 8, 100, 12, 8798, 0xb169cf426a7c6805, 0},
    {"4D tiles", true, false, 4, "B3/S23", 4, 4, 16, 4, 2213, 0x1f880c94ddbb2829, 0},
    {"folded axes", false, false, 5, "B3/S23", 2, 6, 14, 3, 5128, 0xf96fd83d45e34b32, 3},
};

bool known_answer_suits(const struct known_answer *known, const struct engine_type *type) {
    return known->for_tiles == engine_is_tiled(type) && (known->folded_axes > 0) == (type == &fold_engine);
}

size_t known_answer_like(bool for_tiles, unsigned dims) {
    size_t best = KNOWN_ANSWERS;
    for (size_t i = 0; i < KNOWN_ANSWERS; i++)
        if (known_answer_suits(&known_answers[i], engine_of_kind(for_tiles, true)) &&
            (best == KNOWN_ANSWERS || known_answers[i].dims <= dims))
            best = i;
    return best;
}

ndlife_status known_answer_start(const struct known_answer *known, batch_fn *take, void *user) {
    int64_t corner[ENGINE_MAX_DIMS] = {0}, cells[BATCH_NUMBERS] = {0};
    uint64_t state = 0;
    size_t count = 0;
    for (unsigned draw = 0; draw < known->clumps * known->draws; draw++) {
        for (unsigned axis = 0; axis < known->dims - known->folded_axes; axis++) {
            if (draw % known->draws == 0)
                corner[axis] = (int64_t)(mix64(state += GOLDEN_GAMMA) >> 24) - (INT64_C(1) << 39);
            cells[count * known->dims + axis] = corner[axis] + (int64_t)(mix64(state += GOLDEN_GAMMA) % known->side);
        }
        if (++count < BATCH_NUMBERS / ENGINE_MAX_DIMS) continue;
        TRY(take(user, cells, count));
        count = 0;
    }
    return take(user, cells, count);
}

static ndlife_status run(struct engine *engine, const struct known_answer *known) {
    uint64_t done, population;
    struct summary summary;
    TRY(known_answer_start(known, engine_take, engine));
    TRY(engine->type->prepare(engine, known->generations));
    TRY(engine->type->step(engine, known->generations, &done));
    TRY(engine->type->population(engine, &population));
    TRY(engine->type->summarise(engine, &summary));
    if (population == known->population && summary.digest == known->digest) return NDLIFE_OK;
    return FAIL(engine->context, NDLIFE_DEVICE_FAILURE,
                "wrong answer: %" PRIu64 " cells with digest %016" PRIx64 ", not %" PRIu64 " with %016" PRIx64,
                population, summary.digest, known->population, known->digest);
}

ndlife_status known_answer_check(ndlife_context *context, const struct known_answer *known,
                                 const struct engine_type *type) {
    struct rule rule = {0};
    struct engine *engine = NULL;
    ndlife_status status = rule_parse(context, known->rule, known->dims, &rule);
    if (!status) status = type->create(context, &rule, &engine);
    if (!status) status = run(engine, known);
    if (engine) type->destroy(engine);
    rule_free(context, &rule);
    if (!status || status == NDLIFE_CANCELLED) return status;
    return FAIL(context, status, "%s: %s", known->name, context->message);
}
