/* The body of window_*.c, each of which compiles it for one instruction set under the name WINDOW_CHOICE.
 *
 * A window is one long row of bits, x fastest, so a neighbour along any axis is a fixed distance away. That is wrong
 * at the window's faces, but the error moves in by a cell a generation and never reaches the centre. */
#include "engines/hashlife/leaf.h"
#include "tile/ageing.h"
#include "tile/generation_2d.h"

_Static_assert((int)WINDOW_WORDS == (int)TILE_WORDS && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the layout of bits");
typedef uint16_t __attribute__((may_alias)) leaf_u16;
typedef u32 __attribute__((may_alias)) leaf_u32;

/* Moves four rows of `side` bits to twice that pitch, and back. */
INLINE u64 spread_rows(u64 rows, u32 side) {
    u64 pairs = side == 8 ? 0x0000ffff0000ffffUL : 0x00ff00ffUL,
        singles = side == 8 ? 0x00ff00ff00ff00ffUL : 0x0f0f0f0fUL;
    rows = (rows | rows << 2 * side) & pairs;
    return (rows | rows << side) & singles;
}

INLINE u64 pack_rows(u64 rows, u32 side) {
    u64 pairs = side == 8 ? 0x0000ffff0000ffffUL : 0x00ff00ffUL,
        singles = side == 8 ? 0x00ff00ff00ff00ffUL : 0x0f0f0f0fUL;
    rows &= singles;
    rows = (rows | rows >> side) & pairs;
    return rows | rows >> 2 * side;
}

/* One plane, which starts at word `first` of each leaf. */
INLINE void gather(u32 dims, const u64 *const *leaves, u32 first, u64 *restrict window) {
    for (u32 part = 0; dims == 2 && part < 2; part++) {
        const leaf_u32 *west = (const leaf_u32 *)(leaves[2 * part] + first);
        const leaf_u32 *east = (const leaf_u32 *)(leaves[2 * part + 1] + first);
        for (u32 y = 0; y < 32; y++) window[32 * part + y] = west[y] | (u64)east[y] << 32;
    }
    for (u32 part = 0; dims == 3 && part < 2; part++) {
        const u64 *const *layer = leaves + 4 * part;
        for (u32 z = 0; z < 8; z++)
            for (u32 y = 0; y < 4; y++)
                window[32 * part + 4 * z + y] = spread_rows((u32)(layer[y & 2][first + z] >> y % 2 * 32), 8) |
                                                spread_rows((u32)(layer[y | 1][first + z] >> y % 2 * 32), 8) << 8;
    }
    for (u32 part = 0; dims == 4 && part < 4; part++) {
        u64 squares[16] = {0};
        for (u32 quarter = 0; quarter < 4; quarter++) {
            const leaf_u16 *leaf = (const leaf_u16 *)(leaves[4 * part + quarter] + first);
            for (u32 zw = 0; zw < 16; zw++)
                squares[zw] |= spread_rows(leaf[zw], 4) << (quarter % 2 * 4 + quarter / 2 * 32);
        }
        for (u32 zw = 0; zw < 16; zw++) window[part % 2 * 4 + part / 2 * 32 + zw % 4 + zw / 4 * 8] = squares[zw];
    }
}

INLINE void take_centre(u32 dims, const u64 *window, u64 *restrict leaf) {
    for (u32 y = 0; dims == 2 && y < 32; y++) ((leaf_u32 *)leaf)[y] = (u32)(window[16 + y] >> 16);
    for (u32 z = 0; dims == 3 && z < 8; z++)
        leaf[z] = (u32)pack_rows(window[4 * z + 17] >> 4, 8) | pack_rows(window[4 * z + 18] >> 4, 8) << 32;
    for (u32 zw = 0; dims == 4 && zw < 16; zw++)
        ((leaf_u16 *)leaf)[zw] = (uint16_t)pack_rows(window[18 + zw % 4 + zw / 4 * 8] >> 18, 4);
}

INLINE void load_plane(struct step_kind kind, const u64 *const *leaves, u32 plane, word *cells) {
    u64 window[WINDOW_WORDS];
    gather(kind.dims, leaves, plane * leaf_words(kind.dims), window);
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) cells[own] = load_word(window + own * LANES);
    if (kind.dims == 2) transpose_rows(cells, true, NULL);
}

INLINE void store_plane(struct step_kind kind, word *cells, u32 plane, u64 *leaf) {
    u64 window[WINDOW_WORDS];
    if (kind.dims == 2) transpose_rows(cells, false, NULL);
    UNROLL
    for (u32 own = 0; own < OWN_WORDS; own++) store_word(window + own * LANES, cells[own]);
    take_centre(kind.dims, window, leaf + plane * leaf_words(kind.dims));
}

/* Gives each cell the one `bits` before it, or after it, for up to a layer of the window. */
INLINE word shifted(const word *plane, u32 own, u32 bits, bool is_after) {
    word cells = plane[own], other = plane[(own + (is_after ? 1 : OWN_WORDS - 1)) % OWN_WORDS];
    word slid = is_after ? SLIDE_DOWN(cells, other) : SLIDE_UP(other, cells);
    if (bits == 64) return slid;
    if (bits < 64) return is_after ? cells >> bits | slid << (64 - bits) : cells << bits | slid >> (64 - bits);
    u32 words = bits / 64 / LANES;
    if (words) return plane[(own + (is_after ? words : OWN_WORDS - words)) % OWN_WORDS];
#define AT_MIDDLE(lane) ((lane) + LANES / 2)
    return is_after ? SHUFFLE(cells, other, AT_MIDDLE) : SHUFFLE(other, cells, AT_MIDDLE);
}

enum { MOST_TOTAL_PLANES = 7 };
typedef word totals[MOST_TOTAL_PLANES][OWN_WORDS];

/* Adds to each sum the two beside it along an axis. */
INLINE void sum_axis(struct step_kind kind, u32 axis, totals from, u32 own, word *sum) {
    u32 bits = 1U << axis * (WINDOW_BITS / kind.dims), terms = planes_for_axes(axis, kind.planes);
    bool is_in_word = axis == 0 || (axis == 1 && kind.dims == 4);
    struct adder adder = {splat(0), splat(0)};
    FOR_PLANES (plane, terms) {
        word cells = from[plane][own];
        sum[plane] = add_plane(&adder, plane, is_in_word ? cells << bits : shifted(from[plane], own, bits, false),
                               cells, is_in_word ? cells >> bits : shifted(from[plane], own, bits, true));
    }
    finish_sum(adder, sum, terms, planes_for_axes(axis + 1, kind.planes), MOST_TOTAL_PLANES);
}

INLINE word apply_rule(struct step_kind kind, const u32 *words, const word *total, word alive) {
    if (kind.dims == 4) return apply_toggles(words, total, kind.planes, MOST_TOTAL_PLANES, alive);
    u32 largest = MIN((1U << kind.planes) - 1, POPCOUNT((u32)kind.stencil));
    return apply_masks(rule_masks_of(words[0], words[1], false), total, largest, alive);
}

INLINE void advance_separably(struct step_kind kind, const u32 *words, word *cells) {
    totals sums[2];
    for (u32 own = 0; own < OWN_WORDS; own++) sums[0][0][own] = cells[own];
    UNROLL
    for (u32 axis = 0; axis < kind.dims; axis++) {
        for (u32 own = 0; own < OWN_WORDS; own++) {
            word sum[MOST_TOTAL_PLANES];
            sum_axis(kind, axis, sums[axis % 2], own, sum);
            if (axis + 1 == kind.dims)
                cells[own] = apply_rule(kind, words, sum, cells[own]);
            else
                FOR_PLANES (plane, planes_for_axes(axis + 1, kind.planes)) sums[!(axis % 2)][plane][own] = sum[plane];
        }
    }
}

/* For any stencil in 3D. */
INLINE void advance_layers(struct step_kind kind, const u32 *words, word *cells) {
    enum { ROW = 16, LAYER = ROW * ROW, TERMS = 3 };
    totals sums[3];
    for (u32 own = 0; own < OWN_WORDS; own++) {
        word north = shifted(cells, own, ROW, false), row = cells[own], south = shifted(cells, own, ROW, true);
        word square[9] = {north << 1, north, north >> 1, row << 1, row, row >> 1, south << 1, south, south >> 1};
        UNROLL
        for (u32 layer = 0; layer < 3; layer++) {
            word sum[MAX_FUSED_PLANES];
            sum_square(square, (u32)kind.stencil >> 9 * layer, sum, TERMS);
            FOR_PLANES (plane, TERMS) sums[layer][plane][own] = sum[plane];
        }
    }
    for (u32 own = 0; own < OWN_WORDS; own++) {
        word below[TERMS], level[TERMS], above[TERMS], total[MAX_FUSED_PLANES];
        FOR_PLANES (plane, TERMS) {
            below[plane] = shifted(sums[0][plane], own, LAYER, false);
            level[plane] = sums[1][plane][own];
            above[plane] = shifted(sums[2][plane], own, LAYER, true);
        }
        add_three(below, level, above, TERMS, total, kind.planes);
        cells[own] = apply_rule(kind, words, total, cells[own]);
    }
}

INLINE void advance(struct step_kind kind, const u32 *words, word *cells) {
    struct rule_masks masks = rule_masks_of(words[0], words[1], false);
    if (kind.circuit == TABLE_CIRCUIT)
        interpret_gates(words, cells, exchange_rows(cells, 0, NULL));
    else if (kind.stencil == MOORE_2D)
        advance_moore(cells, 0, masks, kind.circuit == LIFE_CIRCUIT, NULL);
    else if (kind.dims == 2)
        advance_squares(cells, exchange_rows(cells, 0, NULL), kind, masks);
    else if (kind.stencil == MOORE_3D || kind.stencil == MOORE_ND)
        advance_separably(kind, words, cells);
    else
        advance_layers(kind, words, cells);
}

/* The usual case keeps the window in registers. */
static void step_life(const struct leaf_rule *rule, const u64 *const *leaves, unsigned generations, u64 *centre) {
    const struct step_kind kind = {2, 4, MOORE_2D, LIFE_CIRCUIT};
    word cells[OWN_WORDS];
    load_plane(kind, leaves, 0, cells);
    while (generations--) advance(kind, rule->words, cells);
    store_plane(kind, cells, 0, centre);
}

/* The other rules share all but the code of one generation of live cells. */
typedef void generation_fn(const u32 *words, word *cells);
#define DEFINE_GENERATION(name, neighbourhood, dims, planes, stencil, circuit, nanoseconds)                            \
    static void generation_##name(const u32 *restrict words, word *restrict cells) {                                   \
        if ((dims) <= 4) advance((struct step_kind){dims, planes, stencil, circuit}, words, cells);                    \
    }
#define NAME_GENERATION(name, ...) generation_##name,
COMMON_TILE_VARIANTS(DEFINE_GENERATION)
OTHER_TILE_VARIANTS(DEFINE_GENERATION)
static generation_fn *const generation_of[] = {COMMON_TILE_VARIANTS(NAME_GENERATION)
                                                   OTHER_TILE_VARIANTS(NAME_GENERATION)};

SHARED_CODE void age(struct state_planes planes, const word *alive, word (*cells)[OWN_WORDS]) {
    for (u32 own = 0; own < OWN_WORDS; own++) {
        word dying = splat(0);
        for (u32 plane = 1; plane <= planes.countdown_planes; plane++) dying |= cells[plane][own];
        struct ageing ageing = begin_ageing(planes.states, alive[own], dying, cells[0][own]);
        cells[0][own] = ageing.live;
        for (u32 plane = 1; plane <= planes.countdown_planes; plane++)
            cells[plane][own] = age_plane(&ageing, plane - 1, cells[plane][own]);
    }
}

INLINE void step_window(u32 dims, const struct leaf_rule *rule, const u64 *const *leaves, unsigned generations,
                        u64 *centre) {
    struct step_kind kind = {.dims = dims};
    u32 countdown_planes = rule->planes.countdown_planes;
    word cells[1 + MAX_COUNTDOWN_PLANES][OWN_WORDS], alive[OWN_WORDS];
    for (u32 plane = 0; plane <= countdown_planes; plane++) load_plane(kind, leaves, plane, cells[plane]);
    while (generations--) {
        for (u32 own = 0; countdown_planes && own < OWN_WORDS; own++) alive[own] = cells[0][own];
        generation_of[rule->variant - tile_variants](rule->words, cells[0]);
        if (countdown_planes) age(rule->planes, alive, cells);
    }
    for (u32 plane = 0; plane <= countdown_planes; plane++) store_plane(kind, cells[plane], plane, centre);
}

#define DEFINE_STEP(dims)                                                                                              \
    static void step_##dims##d(const struct leaf_rule *rule, const u64 *const *leaves, unsigned generations,           \
                               u64 *centre) {                                                                          \
        step_window(dims, rule, leaves, generations, centre);                                                          \
    }
DEFINE_STEP(2)
DEFINE_STEP(3)
DEFINE_STEP(4)

window_fn *WINDOW_CHOICE(const struct leaf_rule *rule) {
    struct step_kind kind = rule->variant->kind;
    if (kind.dims > 2) return kind.dims == 3 ? step_3d : step_4d;
    return kind.circuit == LIFE_CIRCUIT && !rule->planes.countdown_planes ? step_life : step_2d;
}
