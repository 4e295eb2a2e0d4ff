/* Families of rules, for a survey. */
#include "base/memory.h"
#include "rule/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_RULES = 1 << 20, MOST_SUBSET_COUNTS = 20 };

static ndlife_status list_bays(ndlife_rule_fn *visit, void *user) {
    for (unsigned number = 0; number < 10000; number++) {
        char digits[8];
        snprintf(digits, sizeof digits, "%04u", number);
        if (digits[0] <= digits[1] && digits[2] != '0' && digits[2] <= digits[3]) TRY(visit(user, digits));
    }
    return NDLIFE_OK;
}

/* Numbers the sets of counts that a family takes from some bounds. */
struct family {
    const char *prefix;
    double (*size)(const struct count_set *bounds);
    /* The set has room for MOST_SUBSET_COUNTS intervals. */
    void (*member)(const struct count_set *bounds, uint64_t index, struct count_set *set);
};

static double length_of(struct interval interval) {
    return (double)(interval.high - interval.low) + 1;
}

/* Empty bounds give the empty set. */
static double count_intervals(const struct count_set *bounds) {
    double count = 0;
    for (size_t i = 0; i < bounds->length; i++)
        count += length_of(bounds->intervals[i]) * (length_of(bounds->intervals[i]) + 1) / 2;
    return fmax(count, 1);
}

static void nth_interval(const struct count_set *bounds, uint64_t index, struct count_set *set) {
    set->length = MIN(bounds->length, 1);
    for (const struct interval *within = bounds->intervals; within < bounds->intervals + bounds->length; within++)
        for (uint64_t low = within->low; low <= within->high; low++) {
            set->intervals[0] = (struct interval){low, low + index};
            if (index <= within->high - low) return;
            index -= within->high - low + 1;
        }
}

static double count_subsets(const struct count_set *bounds) {
    double counts = 0;
    for (size_t i = 0; i < bounds->length; i++) counts += length_of(bounds->intervals[i]);
    return exp2(counts);
}

static void nth_subset(const struct count_set *bounds, uint64_t index, struct count_set *set) {
    set->length = 0;
    for (const struct interval *within = bounds->intervals; within < bounds->intervals + bounds->length; within++)
        for (uint64_t count = within->low; count <= within->high; count++, index /= 2) {
            if (index % 2 == 0) continue;
            if (!set->length || set->intervals[set->length - 1].high + 1 != count)
                set->intervals[set->length++].low = count;
            set->intervals[set->length - 1].high = count;
        }
}

static const struct family families[] = {{"intervals:", count_intervals, nth_interval},
                                         {"subsets:", count_subsets, nth_subset}};

static ndlife_status list_members(ndlife_context *context, const struct family *family, const struct rule *bounds,
                                  ndlife_rule_fn *visit, void *user) {
    if (bounds->has_table)
        return FAIL(context, NDLIFE_BAD_INPUT, "a family varies counts, which an isotropic or MAP rule does not have");
    double births = family->size(&bounds->birth), survivals = family->size(&bounds->survival);
    if (births * survivals > MOST_RULES)
        return FAIL(context, NDLIFE_BAD_INPUT, "the family has %.3g rules, and a survey takes at most %d",
                    births * survivals, MOST_RULES);
    struct interval birth[MOST_SUBSET_COUNTS], survival[MOST_SUBSET_COUNTS];
    struct rule rule = *bounds;
    rule.birth.intervals = birth;
    rule.survival.intervals = survival;
    for (uint64_t index = 0; index < (uint64_t)(births * survivals); index++) {
        family->member(&bounds->birth, index / (uint64_t)survivals, &rule.birth);
        family->member(&bounds->survival, index % (uint64_t)survivals, &rule.survival);
        char *text = rule_with_ranges(context, &rule);
        ndlife_status status = text ? visit(user, text) : NDLIFE_OUT_OF_MEMORY;
        memory_free(context, text);
        TRY(status);
    }
    return NDLIFE_OK;
}

ndlife_status ndlife_list_family(ndlife_context *context, const char *name, unsigned dims, ndlife_rule_fn *visit,
                                 void *user) {
    if (!strcasecmp(name, "bays"))
        return dims >= 3 ? list_bays(visit, user)
                         : FAIL(context, NDLIFE_BAD_INPUT, "Bays's rules are for 3 dimensions or more, not %u", dims);
    for (const struct family *family = families; family < families + COUNT_OF(families); family++) {
        if (strncasecmp(name, family->prefix, strlen(family->prefix)) != 0) continue;
        const char *text = name + strlen(family->prefix);
        struct rule bounds;
        TRY(ndlife_rule_check(context, text, dims));
        ndlife_status status = rule_parse(context, text, dims, &bounds);
        if (!status) status = list_members(context, family, &bounds, visit, user);
        rule_free(context, &bounds);
        return status;
    }
    return FAIL(context, NDLIFE_BAD_INPUT,
                "unknown family '%.80s'; use bays, or bounds as in intervals:B5-9/S3-12 or subsets:B3-6/S2-5", name);
}
