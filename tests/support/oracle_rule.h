/* The oracle's own reading of a rule and its grid. */
#ifndef NDLIFE_TESTS_ORACLE_RULE_H
#define NDLIFE_TESTS_ORACLE_RULE_H

#include "support/oracle.h"

struct oracle_rule {
    char text[512]; /* up to the grid */
    unsigned dims, states;
    char neighbourhood; /* V, H, or else 0 */
    bool has_letters, is_map;
    char grid; /* T, P, K, C, S, or else 0 */
    int64_t sides[ORACLE_MAX_DIMS];
    unsigned marked_axis; /* whose side has a star or a shift */
    int64_t shift;
};

struct oracle_rule oracle_rule_read(const char *text, unsigned dims);
/* Whether a dead or live cell is live next. In 2D, `arrangement` has the live cells of its 3 x 3 block in reading
 * order, from bit 8 down. */
bool oracle_rule_lives(const struct oracle_rule *rule, bool is_alive, unsigned neighbours, unsigned arrangement);
bool oracle_rule_is_inside(const struct oracle_rule *rule, const int64_t *position);
/* Replaces a position outside the grid with the cell that it copies. False if it is behind a wall. */
bool oracle_rule_wrap(const struct oracle_rule *rule, int64_t *position);

#endif
