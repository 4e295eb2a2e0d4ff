/* The circuit is a decision tree over the nine cells and the bits of their sum, since most tables are nearly
 * totalistic. A branch need be right only for the arrangements that reach it, so it ends as soon as some signal already
 * is. The choice of branches is greedy, with some noise, and the smallest of several tries wins. */
#include "engines/table_circuit.h"

#include "base/memory.h"
#include "common/hash.h"
#include "tile/gates.h"

#include <string.h>

enum {
    /* Every branch splits its arrangements, so a tree has fewer gates than there are of those. */
    MOST_NODES = INPUT_SIGNALS + ARRANGEMENTS,
    /* Only so many nodes are used more than once. The others wait at most one for each level of the tree. */
    SHARED_NODES = MAX_SIGNALS - INPUT_SIGNALS,
    SEARCH_GATES = 1000, /* over all tries */
    NO_NODE = MOST_NODES,
};

/* A set of arrangements, or a node's value for each. */
struct truth {
    uint64_t words[ARRANGEMENTS / 64];
};

/* The inputs come first, and a gate after its operands. */
struct network {
    unsigned count, result;
    struct node {
        struct truth truth;
        unsigned operands[GATE_OPERANDS];
    } nodes[MOST_NODES];
};

struct search {
    struct truth table;
    uint64_t draws;
    unsigned tries;
    struct network trial, best;
};

static void add_inputs(struct network *network) {
    for (unsigned arrangement = 0; arrangement < ARRANGEMENTS; arrangement++) {
        unsigned inputs = 1U << SIGNAL_ONE | (unsigned)__builtin_popcount(arrangement) << SIGNAL_TOTAL;
        for (unsigned cell = 0; cell < 9; cell++) inputs |= (arrangement >> (8 - cell) & 1) << (SIGNAL_CELLS + cell);
        for (unsigned input = 0; input < INPUT_SIGNALS; input++)
            network->nodes[input].truth.words[arrangement / 64] |= (uint64_t)(inputs >> input & 1) << arrangement % 64;
    }
}

static struct truth where(const struct truth *among, const struct truth *truth, bool value) {
    struct truth part;
    for (size_t i = 0; i < COUNT_OF(part.words); i++)
        part.words[i] = among->words[i] & (value ? truth->words[i] : ~truth->words[i]);
    return part;
}

static unsigned size_of(struct truth set) {
    unsigned size = 0;
    for (size_t i = 0; i < COUNT_OF(set.words); i++) size += (unsigned)__builtin_popcountll(set.words[i]);
    return size;
}

/* A node that agrees with the table on these arrangements. */
static unsigned find_node(const struct search *search, const struct truth *among) {
    for (unsigned node = 0; node < MIN(search->trial.count, SHARED_NODES); node++) {
        const uint64_t *words = search->trial.nodes[node].truth.words;
        size_t i = 0;
        while (i < COUNT_OF(among->words) && !((words[i] ^ search->table.words[i]) & among->words[i])) i++;
        if (i == COUNT_OF(among->words)) return node;
    }
    return NO_NODE;
}

static unsigned add_gate(struct network *network, unsigned selector, unsigned if_set, unsigned if_clear) {
    struct node *nodes = network->nodes, *gate = &nodes[network->count];
    *gate = (struct node){.operands = {network->count, selector, if_set, if_clear}};
    for (size_t i = 0; i < COUNT_OF(gate->truth.words); i++)
        gate->truth.words[i] = (nodes[selector].truth.words[i] & nodes[if_set].truth.words[i]) |
                               (~nodes[selector].truth.words[i] & nodes[if_clear].truth.words[i]);
    return network->count++;
}

/* Estimates the gates that a branch needs, from how mixed the table is there. */
static double branch_cost(const struct search *search, const struct truth *among) {
    if (find_node(search, among) != NO_NODE) return 0;
    double all = size_of(*among), live = size_of(where(among, &search->table, true));
    return 1 + live * (all - live) / all;
}

static unsigned choose_input(struct search *search, const struct truth *among) {
    unsigned best = NO_NODE;
    double least = INFINITY;
    for (unsigned input = SIGNAL_CELLS; input < INPUT_SIGNALS; input++) {
        const struct truth *truth = &search->trial.nodes[input].truth;
        struct truth set = where(among, truth, true), clear = where(among, truth, false);
        if (!size_of(set) || !size_of(clear)) continue;
        double noise = 1 + (double)(mix64(search->draws += GOLDEN_GAMMA) >> 56) / 1024;
        double cost = (branch_cost(search, &set) + branch_cost(search, &clear)) * noise;
        if (input >= SIGNAL_TOTAL) cost /= 1 + (double)(search->tries % 4) / 4; /* most tries favour the sum */
        if (cost < least) least = cost, best = input;
    }
    return best;
}

/* Returns a node that agrees with the table on these arrangements, adding gates if need be. */
static unsigned build_node(struct search *search, const struct truth *among) {
    struct network *network = &search->trial;
    unsigned node = find_node(search, among);
    if (node != NO_NODE) return node;
    for (unsigned selector = SIGNAL_CELLS; selector < MIN(network->count, SHARED_NODES); selector++) {
        struct truth set = where(among, &network->nodes[selector].truth, true);
        struct truth clear = where(among, &network->nodes[selector].truth, false);
        unsigned if_set = find_node(search, &set), if_clear = if_set == NO_NODE ? NO_NODE : find_node(search, &clear);
        if (if_clear != NO_NODE) return add_gate(network, selector, if_set, if_clear);
    }
    unsigned selector = choose_input(search, among);
    struct truth set = where(among, &network->nodes[selector].truth, true);
    struct truth clear = where(among, &network->nodes[selector].truth, false);
    unsigned if_set = build_node(search, &set), if_clear = build_node(search, &clear);
    return add_gate(network, selector, if_set, if_clear);
}

static void find_network(struct search *search) {
    enum { GATES_OF_A_START = 8 };
    struct network *trial = &search->trial;
    add_inputs(trial);
    search->best.count = MOST_NODES;
    for (unsigned gates = 0; gates < SEARCH_GATES; gates += GATES_OF_A_START + trial->count - INPUT_SIGNALS) {
        search->tries++;
        trial->count = INPUT_SIGNALS;
        trial->result = build_node(search, &trial->nodes[SIGNAL_ONE].truth);
        if (trial->count < search->best.count) search->best = *trial;
    }
}

/* Gives each gate the first signal that no later gate reads, so that the few in use stay in the cache. */
static void encode(const struct network *network, uint32_t *words) {
    unsigned last_reader[MOST_NODES] = {0}, signals[MOST_NODES], busy_until[MAX_SIGNALS] = {0};
    for (unsigned node = INPUT_SIGNALS; node < network->count; node++)
        for (enum operand operand = GATE_SELECTOR; operand < GATE_OPERANDS; operand++)
            last_reader[network->nodes[node].operands[operand]] = node;
    for (unsigned input = 0; input < INPUT_SIGNALS; input++) signals[input] = input;
    for (unsigned node = INPUT_SIGNALS; node < network->count; node++) {
        for (signals[node] = INPUT_SIGNALS; busy_until[signals[node]] > node;) signals[node]++;
        busy_until[signals[node]] = last_reader[node];
        for (enum operand operand = GATE_OUTPUT; operand < GATE_OPERANDS; operand++)
            words[FIRST_GATE + words[GATE_COUNT]] |= signals[network->nodes[node].operands[operand]] << 8 * operand;
        words[GATE_COUNT]++;
    }
    words[GATE_RESULT] = signals[network->result];
}

uint32_t *table_circuit_words(ndlife_context *context, const struct rule *rule, size_t *count) {
    struct search *search = memory_new(context, 1, sizeof *search);
    if (!search) return NULL;
    memcpy(search->table.words, rule->table, sizeof rule->table);
    find_network(search);
    *count = FIRST_GATE + search->best.count - INPUT_SIGNALS;
    uint32_t *words = memory_new(context, *count, sizeof *words);
    if (words) encode(&search->best, words);
    memory_free(context, search);
    return words;
}
