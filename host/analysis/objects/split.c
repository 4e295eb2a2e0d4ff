#include "analysis/objects/split.h"

#include <string.h>

void splitter_free(struct splitter *splitter, ndlife_context *context) {
    memory_free(context, splitter->ancestors.items);
    memory_free(context, splitter->next_ancestors.items);
    memory_free(context, splitter->shares.items);
}

struct pass {
    struct splitter *splitter;
    struct stepper *stepper;
    uint32_t *parents;
    size_t sets;
};

/* Joins all the cells that affect a site which is occupied now or next, and gives the next cell their ancestor. */
static void join_neighbours(struct pass *pass) {
    const struct space *space = &pass->stepper->space;
    const struct sites *sites = &pass->stepper->sites;
    const struct link *links = sites->links.items;
    const uint32_t *ancestors = pass->splitter->ancestors.items;
    for (size_t i = 0; i < sites->all.count; i++) {
        const struct site *site = &sites->all.items[i];
        unsigned state = site->cell & STATE_MASK, after = site_next_state(space->rule, state, site->sum);
        if (!state && !after) continue;
        uint32_t ancestor = ancestors[links[site->first_link].cell];
        for (uint32_t link = links[site->first_link].next; link != NO_INDEX; link = links[link].next)
            if (ancestors[links[link].cell] != ancestor)
                pass->sets -= sets_join(pass->parents, ancestor, ancestors[links[link].cell]);
        if (!after) continue;
        uint32_t index = phase_index(space, &pass->stepper->next, site->cell - state + after, sites->frame.origin);
        pass->splitter->next_ancestors.items[index] = set_root(pass->parents, ancestor);
    }
}

/* Records the sites that see several sets, if fewer neighbours could give birth there. Such a site is empty. */
static ndlife_status record_shares(struct pass *pass) {
    const struct space *space = &pass->stepper->space;
    const struct rule *rule = space->rule;
    const struct sites *sites = &pass->stepper->sites;
    share_list *shares = &pass->splitter->shares;
    uint64_t least_birth = rule->has_table ? 1 : rule->birth.length ? rule->birth.intervals[0].low : UINT64_MAX;
    for (size_t i = 0; i < sites->all.count; i++) {
        if (sites->all.items[i].sum <= least_birth) continue;
        size_t first = shares->count;
        for (uint32_t at = sites->all.items[i].first_link; at != NO_INDEX; at = sites->links.items[at].next) {
            const struct link *link = &sites->links.items[at];
            uint32_t root = set_root(pass->parents, pass->splitter->ancestors.items[link->cell]);
            size_t share = first;
            while (share < shares->count && shares->items[share].member != root) share++;
            if (share == shares->count) TRY(APPEND(space->context, *shares, (struct share){.member = root}));
            shares->items[share].weight += link->weight;
        }
        if (shares->count - first > 1)
            shares->items[shares->count - 1].is_last = true;
        else
            shares->count = first;
    }
    return NDLIFE_OK;
}

static ndlife_status advance(struct pass *pass) {
    struct stepper *stepper = pass->stepper;
    struct splitter *splitter = pass->splitter;
    TRY(sites_fill(&stepper->sites, &stepper->space, &stepper->current, true));
    TRY(sites_next_phase(&stepper->sites, &stepper->space, &stepper->next));
    TRY(RESIZE(stepper->space.context, splitter->next_ancestors, stepper->next.cells.count));
    join_neighbours(pass);
    if (pass->sets > 1) TRY(record_shares(pass));
    index_list spare = splitter->ancestors;
    splitter->ancestors = splitter->next_ancestors;
    splitter->next_ancestors = spare;
    stepper_swap(stepper);
    return NDLIFE_OK;
}

static bool is_still(const struct stepper *stepper) {
    return phases_equal(&stepper->current, &stepper->next) &&
           !memcmp(stepper->current.frame.origin, stepper->next.frame.origin, sizeof stepper->next.frame.origin);
}

ndlife_status split(struct splitter *splitter, struct stepper *stepper, const struct phase *start, uint32_t generations,
                    const int32_t *shift, index_list *parents) {
    const struct space *space = &stepper->space;
    const struct phase *now = &stepper->current;
    TRY(sets_reset(space->context, parents, start->cells.count));
    TRY(sets_reset(space->context, &splitter->ancestors, start->cells.count));
    TRY(phase_copy(space, start, &stepper->current));
    splitter->shares.count = 0;
    struct pass pass = {splitter, stepper, parents->items, start->cells.count};
    for (uint32_t done = 0; done < generations && pass.sets > 1 && now->cells.count && phase_fits(space, now); done++) {
        TRY(advance(&pass));
        if (is_still(stepper)) break;
    }
    if (pass.sets == 1) return NDLIFE_OK;
    if (shift) {
        int32_t origin[OBJECT_MAX_DIMS] = {0};
        for (unsigned axis = 0; axis < space->dims; axis++) origin[axis] = now->frame.origin[axis] - shift[axis];
        for (size_t i = 0; i < now->cells.count; i++)
            sets_join(pass.parents, splitter->ancestors.items[i],
                      phase_index(space, start, now->cells.items[i], origin));
    }
    return partition(space, &splitter->shares, parents);
}
