#include "base/memory.h"
#include "core/rule_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct list_style {
    const char *separator, *range;
    uint64_t longest_spelled; // a longer interval is written as a range
};

enum { LONGEST_SPELLED = 32, COUNT_BYTES = 24, FRAME_BYTES = 128 };

static char *new_text(ndlife_context *context, const struct rule *rule) {
    size_t counts = 0;
    for (const struct count_set *const *set = (const struct count_set *[]){&rule->birth, &rule->survival, NULL}; *set;
         set++)
        for (size_t i = 0; i < (*set)->length; i++)
            counts += (size_t)MIN((*set)->intervals[i].high - (*set)->intervals[i].low, LONGEST_SPELLED) + 1;
    return memory_new(context, FRAME_BYTES + counts * COUNT_BYTES, 1);
}

static char *put_counts(char *at, const struct count_set *set, struct list_style style) {
    const char *separator = "";
    for (size_t i = 0; i < set->length; i++) {
        struct interval interval = set->intervals[i];
        bool spelled = interval.high - interval.low < style.longest_spelled;
        for (uint64_t count = interval.low; count <= (spelled ? interval.high : interval.low); count++) {
            at += sprintf(at, "%s%" PRIu64, separator, count);
            separator = style.separator;
        }
        if (!spelled) at += sprintf(at, "%s%" PRIu64, style.range, interval.high);
    }
    return at;
}

static bool at_most_one(const struct count_set *set) {
    return !set->length || (set->length == 1 && set->intervals->low == set->intervals->high);
}

char *rule_notation(ndlife_context *context, const struct rule *rule) {
    char *text = new_text(context, rule);
    if (!text) return NULL;
    bool lists = rule_largest_count(rule) > 9;
    struct list_style style = {lists ? "," : "", "-", LONGEST_SPELLED};
    // Without a comma anywhere, B12 would read back as 1 and 2.
    bool lone_comma = lists && at_most_one(&rule->birth) && at_most_one(&rule->survival);
    bool after_birth = rule->birth.length && rule->birth.intervals->low > 9;
    char *at = put_counts(stpcpy(text, "B"), &rule->birth, style);
    at = put_counts(stpcpy(at, lone_comma && after_birth ? ",/S" : "/S"), &rule->survival, style);
    sprintf(at, "%s%s", lone_comma && !after_birth ? "," : "", rule->neighbourhood == VON_NEUMANN ? "V" : "");
    return text;
}

char *rule_in_words(ndlife_context *context, const struct rule *rule) {
    char *text = new_text(context, rule);
    if (!text) return NULL;
    struct list_style style = {", ", " to ", 4};
    char *at = put_counts(stpcpy(text, rule->birth.length ? "born on " : "never born"), &rule->birth, style);
    at = put_counts(stpcpy(at, rule->survival.length ? "; survives on " : "; never survives"), &rule->survival, style);
    sprintf(at, "; %" PRIu64 " neighbours", rule_neighbours(rule));
    return text;
}
