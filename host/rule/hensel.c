#include "rule/hensel.h"

#include <string.h>

enum { SE = 1, S = 2, SW = 4, E = 8, W = 32, NE = 64, N = 128, NW = 256, RING = ARRANGEMENTS - 1 - ARRANGEMENT_CENTRE };

/* One arrangement of each letter. Above 4, a letter is the complement of the same one for 8 less the count. */
static const struct {
    const char *letters;
    uint16_t examples[13];
} counts[] = {
    {"", {0}},
    {"ce", {NE, N}},
    {"aceikn", {N | NE, NE | SE, N | E, N | S, N | SE, NE | SW}},
    {"aceijknqry",
     {N | NE | E, NE | SE | SW, N | E | S, NW | N | NE, N | NE | W, N | E | SW, N | NE | SE, N | NE | SW, N | NE | S,
      N | SE | SW}},
    {"aceijknqrtwyz",
     {N | NE | E | SE, NW | NE | SW | SE, N | E | S | W, N | NE | SE | S, N | NE | S | W, N | NE | SE | W,
      NW | N | NE | SE, N | NE | E | SW, N | NE | E | S, NW | N | NE | S, N | NE | SW | W, N | NE | SE | SW,
      N | NE | S | SW}},
};

const char *hensel_letters(unsigned count) {
    return counts[MIN(count, 8 - count)].letters;
}

unsigned hensel_count(unsigned arrangement) {
    return (unsigned)__builtin_popcount(arrangement & RING);
}

unsigned hensel_all_shapes(unsigned count) {
    return (1U << MAX(strlen(hensel_letters(count)), 1)) - 1;
}

static unsigned transposed(unsigned cells) {
    return (cells & (NW | SE)) | (cells & (N | E)) >> 2 | (cells & (W | S)) << 2 | (cells & NE) >> 4 |
           (cells & SW) << 4;
}

static unsigned upside_down(unsigned cells) {
    return (cells & (W | E)) | cells >> 6 | (cells & 7) << 6;
}

unsigned hensel_shape(unsigned arrangement) {
    unsigned count = hensel_count(arrangement), cells = (count > 4 ? ~arrangement : arrangement) & RING;
    const uint16_t *examples = counts[MIN(count, 8 - count)].examples;
    /* The two reflections, taken in turn, go through all 8 symmetries. */
    for (bool transposes = true;; transposes = !transposes) {
        for (unsigned shape = 0; hensel_all_shapes(count) >> shape; shape++)
            if (examples[shape] == cells) return shape;
        cells = transposes ? transposed(cells) : upside_down(cells);
    }
}

void hensel_to_table(const struct hensel_rule *hensel, struct rule *rule) {
    rule->has_table = true;
    for (unsigned i = 0; i < ARRANGEMENTS; i++) {
        uint64_t lives = hensel->shapes[(i & ARRANGEMENT_CENTRE) != 0][hensel_count(i)] >> hensel_shape(i) & 1;
        rule->table[i / 64] |= lives << i % 64;
    }
}

struct hensel_rule hensel_from_table(const struct rule *rule) {
    struct hensel_rule hensel = {{{0}}};
    for (unsigned i = 0; i < ARRANGEMENTS; i++)
        if (rule_table_holds(rule, i))
            hensel.shapes[(i & ARRANGEMENT_CENTRE) != 0][hensel_count(i)] |= 1U << hensel_shape(i);
    return hensel;
}
