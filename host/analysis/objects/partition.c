#include "analysis/objects/partition.h"

#include "analysis/objects/sites.h"

#include <string.h>

/* The search is exponential. Past these limits the sets stay together. */
enum { MOST_SETS = 64, MOST_TRIALS = 4096 };

struct problem {
    const struct space *space;
    const struct share *first, *end;
    size_t members;
    unsigned trials;
};

static const struct share *next_site(const struct share *share) {
    while (!share->is_last) share++;
    return share + 1;
}

/* The root of a set that would give birth at the site by itself, or NO_INDEX. */
static uint32_t offender(const struct problem *problem, const struct share *site, uint32_t *parents) {
    const struct share *end = next_site(site);
    for (const struct share *share = site; share < end; share++) {
        uint32_t root = set_root(parents, share->member), sum = 0;
        for (const struct share *other = site; other < end; other++)
            if (set_root(parents, other->member) == root) sum += other->weight;
        if (site_next_state(problem->space->rule, 0, sum)) return root;
    }
    return NO_INDEX;
}

static bool has_one_partner(const struct share *site, uint32_t *parents, uint32_t root) {
    uint32_t partner = NO_INDEX;
    for (const struct share *end = next_site(site); site < end; site++) {
        uint32_t other = set_root(parents, site->member);
        if (other == root) continue;
        if (partner != NO_INDEX && other != partner) return false;
        partner = other;
    }
    return true;
}

/* Joins all the sets at each site that has an offender, or only at those where there is no choice. */
static ndlife_status join_offenders(const struct problem *problem, uint32_t *parents, bool only_if_forced) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        TRY(watch_tick(problem->space->watch, (size_t)(problem->end - problem->first)));
        for (const struct share *site = problem->first; site < problem->end; site = next_site(site)) {
            uint32_t root = offender(problem, site, parents);
            if (root == NO_INDEX || (only_if_forced && !has_one_partner(site, parents, root))) continue;
            for (const struct share *share = site, *end = next_site(site); share < end; share++)
                has_changed |= sets_join(parents, root, share->member);
        }
    }
    return NDLIFE_OK;
}

static size_t count_sets(const struct problem *problem, const uint32_t *parents) {
    size_t sets = 0;
    for (size_t i = 0; i < problem->members; i++) sets += parents[i] == i;
    return sets;
}

/* Tries each partner for the first offender. `parents` is followed by room for a copy for each set that it has. */
static ndlife_status search(struct problem *problem, uint32_t *parents, const uint32_t **solution) {
    TRY(join_offenders(problem, parents, true));
    if (count_sets(problem, parents) < 2) return NDLIFE_OK;
    const struct share *site = problem->first;
    uint32_t root = NO_INDEX;
    while (site < problem->end && (root = offender(problem, site, parents)) == NO_INDEX) site = next_site(site);
    if (root == NO_INDEX) {
        *solution = parents;
        return NDLIFE_OK;
    }
    uint32_t *copy = parents + problem->members;
    for (const struct share *end = next_site(site); site < end && !*solution && problem->trials < MOST_TRIALS; site++) {
        memcpy(copy, parents, problem->members * sizeof *copy);
        if (!sets_join(copy, root, site->member)) continue;
        problem->trials++;
        TRY(search(problem, copy, solution));
    }
    return NDLIFE_OK;
}

ndlife_status partition(const struct space *space, const share_list *shares, index_list *parents) {
    if (!shares->count) return NDLIFE_OK;
    size_t members = parents->count, bytes = members * sizeof(uint32_t);
    struct problem problem = {space, shares->items, shares->items + shares->count, members, 0};
    TRY(join_offenders(&problem, parents->items, true));
    size_t sets = count_sets(&problem, parents->items);
    if (sets < 3) return NDLIFE_OK;
    bool may_search = sets <= MOST_SETS;
    TRY(RESERVE(space->context, *parents, members * (may_search ? sets + 2 : 2)));
    uint32_t *forced = memcpy(parents->items + members, parents->items, bytes);
    TRY(join_offenders(&problem, parents->items, false));
    if (!may_search || count_sets(&problem, parents->items) > 1) return NDLIFE_OK;
    const uint32_t *solution = NULL;
    TRY(search(&problem, forced, &solution));
    if (solution) memcpy(parents->items, solution, bytes);
    return NDLIFE_OK;
}
