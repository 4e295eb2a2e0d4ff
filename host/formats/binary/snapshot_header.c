/* Reads the header of either version. Nothing in it is used before its checksum has been compared. */
#include "base/varint.h"
#include "formats/binary/snapshot_input.h"
#include "rule/text.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

/* Of version 2: the rule, and fewer than 100 varints. */
enum { LONGEST_HEADER = LONGEST_RULE + 100 * LONGEST_VARINT };

static ndlife_status take_version(struct snapshot_input *input, struct snapshot_header *header) {
    char magic[SNAPSHOT_MAGIC_BYTES];
    size_t got = 0;
    TRY(source_read(input->source, magic, sizeof magic, &got));
    if (got < sizeof magic || memcmp(magic, SNAPSHOT_MAGIC, sizeof magic) != 0)
        return REFUSE_AT(input->source, 0, "not an ndlife snapshot, or one whose first bytes are damaged");
    input->check = (uint32_t)crc32(0, (const Bytef *)magic, sizeof magic);
    uint64_t version;
    TRY(input_take_number(input, &version, sizeof(uint32_t)));
    header->version = (unsigned)version;
    if (version >= 1 && version <= SNAPSHOT_VERSION) return NDLIFE_OK;
    return REFUSE_AT(input->source, 0, "the snapshot is damaged or needs a newer ndlife: its version is %" PRIu64,
                     version);
}

static ndlife_status check_rule_length(const struct snapshot_input *input, uint64_t bytes) {
    return bytes && bytes < LONGEST_RULE ? NDLIFE_OK : input_refuse(input, "its rule has an impossible length");
}

/* Ends the text that is in header->rule. */
static ndlife_status accept_rule(const struct snapshot_input *input, struct snapshot_header *header, size_t bytes) {
    header->rule[bytes] = '\0';
    for (size_t i = 0; i < bytes; i++)
        if (header->rule[i] < '!' || header->rule[i] > '~') return input_refuse(input, "its rule is not plain text");
    return NDLIFE_OK;
}

static ndlife_status accept_axes(const struct snapshot_input *input, struct snapshot_header *header, uint64_t dims,
                                 uint64_t folded_axes, bool is_folded) {
    if (!dims || dims > NDLIFE_MAX_DIMS) return input_refuse(input, "its dimension is impossible");
    header->dims = (unsigned)dims;
    header->folded_axes = (unsigned)folded_axes;
    if (is_folded ? folded_axes && folded_axes < dims && dims - folded_axes <= COMPACT_MOST_OWN_AXES : !folded_axes)
        return NDLIFE_OK;
    return input_refuse(input, "its number of folded axes is impossible");
}

static ndlife_status take_v1(struct snapshot_input *input, struct snapshot_header *header) {
    uint64_t dims, folded_axes, rule_bytes, *const short_fields[] = {&dims, &folded_axes, &rule_bytes};
    uint64_t *const long_fields[] = {&header->generation, &header->records, &header->start.generation,
                                     &header->start.digest};
    for (size_t i = 0; i < COUNT_OF(short_fields); i++)
        TRY(input_take_number(input, short_fields[i], sizeof(uint32_t)));
    for (size_t i = 0; i < COUNT_OF(long_fields); i++) TRY(input_take_number(input, long_fields[i], sizeof(uint64_t)));
    TRY(check_rule_length(input, rule_bytes));
    TRY(input_take_bytes(input, header->rule, rule_bytes));
    TRY(input_take_check(input));
    TRY(accept_rule(input, header, rule_bytes));
    return accept_axes(input, header, dims, folded_axes, folded_axes > 0);
}

/* A rule that does not parse is refused later, unless the caller gives another. */
static bool agrees_with_rule(ndlife_context *context, const struct snapshot_header *header, const struct grid *grid) {
    struct rule rule = {0};
    bool agrees = rule_parse(context, header->rule, header->dims, &rule) ||
                  (rule_states(&rule) == header->states && rule.grid.topology == grid->topology &&
                   !memcmp(rule.grid.sides, grid->sides, sizeof grid->sides));
    rule_free(context, &rule);
    return agrees;
}

/* The format has folded states, and trees of any dimension, so that later releases need no new version of it. */
static ndlife_status check_support(const struct snapshot_input *input, const struct snapshot_header *header,
                                   uint64_t form, const struct grid *grid) {
    struct source *source = input->source;
    if (form > SNAPSHOT_TREE) return input_refuse(input, "its form is impossible");
    if (form == SNAPSHOT_TREE && (header->dims < 2 || header->dims > TREE_AXES))
        return REFUSE_AT(source, 0, "the snapshot needs a newer ndlife: it holds a tree in %uD", header->dims);
    if (form == SNAPSHOT_FOLDED && header->states > 2)
        return REFUSE_AT(source, 0, "the snapshot needs a newer ndlife: it is folded, and has %u states",
                         header->states);
    if (agrees_with_rule(source->context, header, grid)) return NDLIFE_OK;
    return input_refuse(input, "its states or grid are not those of its rule");
}

static ndlife_status take_v2(struct snapshot_input *input, struct snapshot_header *header) {
    uint8_t bytes[LONGEST_HEADER];
    uint64_t size;
    TRY(input_take_number(input, &size, sizeof(uint32_t)));
    if (size > sizeof bytes) return input_refuse(input, "its header has an impossible length");
    TRY(input_take_bytes(input, bytes, size));
    TRY(input_take_check(input));

    uint64_t dims, form, folded_axes, states, topology;
    uint64_t *const fields[] = {&dims,
                                &form,
                                &folded_axes,
                                &states,
                                &topology,
                                &header->generation,
                                &header->records,
                                &header->start.generation,
                                &header->start.digest};
    const uint8_t *at = bytes, *end = bytes + size;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!varint_take(&at, end, fields[i])) return input_refuse(input, "its header is malformed");
    TRY(accept_axes(input, header, dims, folded_axes, form == SNAPSHOT_FOLDED));
    if (states < 2 || states > RULE_MAX_STATES) return input_refuse(input, "its number of states is impossible");
    if (topology > SPHERE) return input_refuse(input, "its kind of grid is impossible");
    header->states = (unsigned)states;
    header->is_tree = form == SNAPSHOT_TREE;
    struct grid grid = {.topology = (enum topology)topology};
    for (unsigned axis = 0; grid_is_bounded(&grid) && axis < dims; axis++)
        if (!varint_take(&at, end, (uint64_t *)&grid.sides[axis]))
            return input_refuse(input, "its header is malformed");
    size_t rule_bytes = (size_t)(end - at);
    TRY(check_rule_length(input, rule_bytes));
    memcpy(header->rule, at, rule_bytes);
    TRY(accept_rule(input, header, rule_bytes));
    return check_support(input, header, form, &grid);
}

ndlife_status snapshot_take_header(struct snapshot_input *input, struct snapshot_header *header) {
    TRY(take_version(input, header));
    header->states = 2;
    header->is_tree = false;
    return header->version == 1 ? take_v1(input, header) : take_v2(input, header);
}
