#include "support/oracle_rule.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAP_LENGTH = 3 + 86 };

#define LETTERS "aceijknqrtwyz"

static void read_grid(struct oracle_rule *rule, char *at) {
    rule->grid = *at;
    unsigned count = 0;
    do {
        rule->sides[count] = strtoll(at + 1, &at, 10);
        if (*at && strchr("*+-", *at)) rule->marked_axis = count;
        at += *at == '*';
        if (*at == '+' || *at == '-') rule->shift = strtoll(at, &at, 10);
        count++;
    } while (*at == ',');
    while (count < rule->dims) rule->sides[count++] = rule->sides[0];
}

struct oracle_rule oracle_rule_read(const char *text, unsigned dims) {
    struct oracle_rule rule = {.dims = dims, .states = 2, .is_map = !strncmp(text, "MAP", 3)};
    if (strlen(text) >= sizeof rule.text) abort();
    snprintf(rule.text, sizeof rule.text, "%s", text);
    char *colon = strchr(rule.text, ':');
    if (colon) {
        read_grid(&rule, colon + 1);
        *colon = 0;
    }
    const char *slash = strchr(rule.is_map ? rule.text + MAP_LENGTH : strchrnul(rule.text, 'S'), '/');
    if (slash) rule.states = (unsigned)strtoul(slash + 1, NULL, 10);
    if (rule.is_map) return rule;
    const char *suffix = strpbrk(rule.text, "VH");
    if (suffix) rule.neighbourhood = *suffix;
    rule.has_letters = strpbrk(rule.text, LETTERS) != NULL;
    return rule;
}

static bool lists_count(const char *rule, char letter, unsigned long count) {
    bool has_commas = strpbrk(rule, ",-") != NULL;
    for (char *at = strchr(rule, letter) + 1; isdigit((unsigned char)*at); at += *at == ',') {
        unsigned long low = has_commas ? strtoul(at, &at, 10) : (unsigned long)(*at++ - '0');
        unsigned long high = *at == '-' ? strtoul(at + 1, &at, 10) : low;
        if (low <= count && count <= high) return true;
    }
    return false;
}

/* A shape is its letter, then its neighbours as points of the compass, clockwise from 0 for north. */
static char letter_of(unsigned arrangement, unsigned neighbours) {
    static const char *const shapes[] = {"c1",    "e0",    "a01",   "c13",   "e02",   "i04",   "k03",   "n15",
                                         "a012",  "c135",  "e024",  "i701",  "j016",  "k025",  "n013",  "q015",
                                         "r014",  "y035",  "a0123", "c1357", "e0246", "i0134", "j0146", "k0136",
                                         "n7013", "q0125", "r0124", "t7014", "w0156", "y0135", "z0145", NULL};
    static const unsigned bit_of_point[] = {7, 6, 3, 0, 1, 2, 5, 8};
    unsigned wanted = (neighbours > 4 ? ~arrangement : arrangement) & 0757;
    for (const char *const *shape = shapes; *shape; shape++) {
        for (unsigned symmetry = 0; symmetry < 8; symmetry++) {
            unsigned turned = 0;
            for (const char *at = *shape + 1; *at; at++) {
                unsigned point = (unsigned)(*at - '0');
                turned |= 1U << bit_of_point[((symmetry & 1 ? 8 - point : point) + (symmetry & 6)) % 8];
            }
            if (turned == wanted) return **shape;
        }
    }
    return '?'; /* for 0 and 8 neighbours */
}

static bool lists_shape(const char *rule, char letter, unsigned neighbours, unsigned arrangement) {
    for (const char *at = strchr(rule, letter) + 1; isdigit((unsigned char)*at);) {
        unsigned count = (unsigned)(*at++ - '0');
        bool excludes = *at == '-';
        at += excludes;
        size_t length = strspn(at, LETTERS);
        if (count == neighbours) return !length || excludes == !memchr(at, letter_of(arrangement, neighbours), length);
        at += length;
    }
    return false;
}

bool oracle_rule_lives(const struct oracle_rule *rule, bool is_alive, unsigned neighbours, unsigned arrangement) {
    static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (rule->is_map) return (strchr(base64, rule->text[3 + arrangement / 6]) - base64) & 32 >> arrangement % 6;
    char letter = is_alive ? 'S' : 'B';
    return rule->has_letters ? lists_shape(rule->text, letter, neighbours, arrangement)
                             : lists_count(rule->text, letter, neighbours);
}

bool oracle_rule_is_inside(const struct oracle_rule *rule, const int64_t *position) {
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        int64_t side = rule->sides[axis];
        if (side && (position[axis] < -(side / 2) || position[axis] >= side - side / 2)) return false;
    }
    return true;
}

static int64_t clamp(int64_t value, int64_t side) {
    return value < 0 ? 0 : value >= side ? side - 1 : value;
}

/* These two count from the grid's lowest corner. */
static void cross_border(const struct oracle_rule *rule, int64_t *at) {
    int64_t x = clamp(at[0], rule->sides[0]), y = clamp(at[1], rule->sides[1]);
    bool is_corner = x != at[0] && y != at[1];
    at[0] = is_corner ? x : rule->grid == 'S' ? y : rule->sides[0] - 1 - x;
    at[1] = is_corner ? y : rule->grid == 'S' ? x : rule->sides[1] - 1 - y;
}

static void cross_joins(const struct oracle_rule *rule, int64_t *at) {
    unsigned marked = rule->marked_axis;
    while ((rule->shift || rule->grid == 'K') && at[!marked] != clamp(at[!marked], rule->sides[!marked])) {
        int64_t direction = at[!marked] < 0 ? -1 : 1;
        at[!marked] -= direction * rule->sides[!marked];
        if (rule->grid == 'K')
            at[marked] = rule->sides[marked] - 1 - at[marked] - (rule->shift && rule->sides[marked] % 2 == 0);
        else
            at[marked] += direction * rule->shift;
    }
    for (unsigned axis = 0; axis < rule->dims; axis++)
        if (rule->sides[axis]) at[axis] = (at[axis] % rule->sides[axis] + rule->sides[axis]) % rule->sides[axis];
}

bool oracle_rule_wrap(const struct oracle_rule *rule, int64_t *position) {
    if (oracle_rule_is_inside(rule, position)) return true;
    if (rule->grid == 'P') return false;
    for (unsigned axis = 0; axis < rule->dims; axis++) position[axis] += rule->sides[axis] / 2;
    (rule->grid == 'C' || rule->grid == 'S' ? cross_border : cross_joins)(rule, position);
    for (unsigned axis = 0; axis < rule->dims; axis++) position[axis] -= rule->sides[axis] / 2;
    return true;
}
