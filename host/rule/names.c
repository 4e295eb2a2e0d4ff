#include "rule/names.h"

#include "rule/parser.h"

#include <string.h>

/* The 3D rules are in notations for 3D, so that they get its warning in a flat world. */
static const ndlife_named_rule named_rules[] = {
    {"Life", "B3/S23", 2, ":T128", 128, 0.35, 200},
    {"HighLife", "B36/S23", 2, ":T128", 128, 0.35, 200},
    {"Day & Night", "B3678/S34678", 2, ":T128", 128, 0.5, 200},
    {"Seeds", "B2/S", 2, "", 8, 0.3, 60},
    {"Life without Death", "B3/S012345678", 2, "", 16, 0.3, 200},
    {"Replicator", "B1357/S1357", 2, "", 6, 0.5, 32},
    {"34 Life", "B34/S34", 2, "", 32, 0.4, 200},
    {"2x2", "B36/S125", 2, "", 64, 0.35, 100},
    {"Diamoeba", "B35678/S5678", 2, ":T128", 128, 0.48, 60},
    {"Morley", "B368/S245", 2, ":T128", 128, 0.4, 100},
    {"Anneal", "B4678/S35678", 2, ":T128", 128, 0.5, 100},
    {"Maze", "B3/S12345", 2, "", 12, 0.4, 150},
    {"Mazectric", "B3/S1234", 2, "", 12, 0.4, 150},
    {"Amoeba", "B357/S1358", 2, "", 64, 0.4, 200},
    {"Coral", "B3/S45678", 2, "", 24, 0.5, 400},
    {"tlife", "B3/S2-i34q", 2, "", 64, 0.35, 100},
    {"Just Friends", "B2-a/S12", 2, "", 64, 0.2, 100},
    {"Brian's Brain", "B2/S/3", 2, ":T128", 128, 0.2, 100},
    {"Star Wars", "B2/S345/4", 2, ":T200", 200, 0.5, 100},
    {"Frogs", "B34/S12/3", 2, ":T128", 128, 0.2, 60},
    {"Fireworks", "B13/S2/21", 2, ":T128", 128, 0.5, 100},
    {"Bloomerang", "B34678/S234/24", 2, ":T128", 128, 0.4, 200},
    {"Bugs", "R5,C0,M1,S34..58,B34..45,NM", 2, ":T200", 200, 0.5, 60},
    {"Life 4555", "4555", 3, "", 24, 0.2, 12},
    {"Life 5766", "5766", 3, "", 24, 0.3, 12},
    {"445", "4/4/5/M", 3, "", 12, 0.2, 60},
    {"Amoeba", "9-26/5-7,12-13,15/5/M", 3, "", 12, 0.4, 60},
    {"Architecture", "4-6/3/2/M", 3, "", 4, 0.4, 20},
    {"Builder", "2,6,9/4,6,8-9/10/M", 3, "", 12, 0.3, 80},
    {"Clouds", "13-26/13-14,17-19/2/M", 3, "", 64, 0.5, 20},
    {"Coral", "5-8/6-7,9,12/4/M", 3, "", 10, 0.4, 60},
    {"Crystal Growth", "0-6/1,3/2/N", 3, "", 1, 1, 23},
    {"Pyroclastic", "4-7/6-8/10/M", 3, "", 10, 0.4, 50},
};

const ndlife_named_rule *ndlife_named_rules(size_t *count) {
    *count = COUNT_OF(named_rules);
    return named_rules;
}

/* Steps over the next letter or digit, and gives it in lower case; 0 at the end. "And" counts as "&". */
static char next_letter(const char **name) {
    *name += strspn(*name, " \t\r\n'_-");
    if (!strncmp(*name, "\u2019", strlen("\u2019"))) *name += strlen("\u2019"); /* a typeset apostrophe */
    if (!**name || **name == ':') return 0;
    bool is_and = !strncasecmp(*name, "and", 3);
    char letter = to_lower(**name);
    *name += is_and ? 3 : 1;
    return (char)(is_and ? '&' : letter);
}

static bool is_same_name(const char *a, const char *b) {
    for (char letter = 1; letter;) {
        letter = next_letter(&a);
        if (letter != next_letter(&b)) return false;
    }
    return true;
}

const ndlife_named_rule *rule_called(const char *name, unsigned dims) {
    const ndlife_named_rule *found = NULL;
    for (const ndlife_named_rule *named = named_rules; named < named_rules + COUNT_OF(named_rules); named++)
        if (is_same_name(name, named->name) && (!found || named->dims <= dims)) found = named;
    return found;
}
