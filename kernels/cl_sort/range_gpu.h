/* One group takes a range from emission to the living cells, a tile of records at a time in local memory. No record
 * reaches global memory. */

/* An item's source: the cells that have yet to emit a record at its offset. */
typedef struct {
    uint next, end;
} source_cursor;

/* What outlasts a tile is here too, so that the sort has the registers. */
typedef struct {
    sort_memory sort;
    key_word per_source[GROUP_SIZE]; /* where each would end the tile, and then what it adds to a cell */
    uint slice_ends[GROUP_SIZE], to_live_index[GROUP_SIZE];
    uint nexts[GROUP_SIZE], ends[GROUP_SIZE];
} range_memory;

/* The highest key before which no source has more than `quota` records left, and at most `end`. */
INLINE key_word end_of_tile(const page *cells, source_cursor own, key_word offset, uint quota, key_word end,
                            local range_memory *shared) {
    key_word bound = end;
    if (quota < own.end - own.next) bound = cells->live[own.next + quota] + offset;
    shared->per_source[ITEM] = bound;
    BARRIER();
    for (uint source = 0; source < cells->sources; source++) bound = min(bound, shared->per_source[source]);
    return bound >> cells->decay_bits << cells->decay_bits;
}

/* A dying cell is no neighbour, so it emits padding for them. */
INLINE void emit_tile(const page *cells, uint count, uint decay_mask, local range_memory *shared) {
    ROLLED_ON_GPU
    for (uint i = ITEM, source = 0; i < TILE_KEYS; i += GROUP_SIZE) {
        key_word record = ~(key_word)0;
        if (i < count) {
            while (i >= shared->slice_ends[source]) source++;
            key_word cell = cells->live[shared->to_live_index[source] + i];
            bool is_own = source_is_self(cells, source);
            if (is_own || !(cell & decay_mask)) record = 2 * (cell + shared->per_source[source]) + is_own;
        }
        shared->sort.tile[i].word[0] = record;
    }
    BARRIER();
}

/* The next state of the cell whose run ends here, and 0 if none does. */
INLINE uint state_in_tile(const local key *tile, uint index, uint count, const global uchar *rule_table,
                          rule_form rule) {
    key record = tile[index];
    if (index >= count || (rule.dying_states && !~record.word[0])) return 0;
    if (index + 1 < count && same_cell(record, tile[index + 1], rule.decay_bits)) return 0;
    run cell = run_with((run){0, 0}, record, rule);
    while (index-- && same_cell(record, tile[index], rule.decay_bits)) cell = run_with(cell, tile[index], rule);
    return next_state(rule_table, rule, cell);
}

/* Writes the keys that live next, and counts them. */
INLINE uint select_tile(uint count, key first, const global uchar *rule_table, rule_form rule, global key_word *living,
                        local sort_memory *shared) {
    uint own = ITEM * KEYS_PER_ITEM, lives = 0, total;
    ROLLED_ON_GPU
    for (uint k = 0; k < KEYS_PER_ITEM; k++)
        lives |= (uint)(state_in_tile(shared->tile, own + k, count, rule_table, rule) != 0) << k;
    living += group_scan(popcount(lives), shared->rows, &total);
    for (; lives; lives &= lives - 1) {
        uint index = own + LOWEST_BIT(lives);
        uint state = rule.dying_states ? state_in_tile(shared->tile, index, count, rule_table, rule) : 1;
        *living++ = record_cell_in_state(shared->tile[index], first, rule.decay_bits, state).word[0];
    }
    return total;
}

/* Leaves the range's living cells at the front of its slot, and their number in kept[group].
 *
 * An equal quota for each source always fits a tile, but fills it poorly if few of them are active. So the quota
 * follows the last tile's count, and a tile that turns out too full is tried again. */
KERNEL void step_range(PAGE_PARAMETERS, RULE_PARAMETERS, global key_word *restrict slots, uint slot_keys,
                       global uint *restrict kept, PROGRESS_PARAMETERS) {
    local range_memory shared;
    BEGIN_KERNEL();
    const page cells = PAGE_OF_PARAMETERS(decay_bits);
    rule_form rule = RULE_OF_PARAMETERS;
    source_cursor own;
    key_word first = cut_before(&cells, first_range + GROUP, &own.next, shared.sort.rows);
    key_word end = cut_before(&cells, first_range + GROUP + 1, &own.end, shared.sort.rows);
    shared.nexts[ITEM] = own.next;
    shared.ends[ITEM] = ITEM < cells.sources ? own.end : own.next;

    uint least_quota = TILE_KEYS / cells.sources, quota = least_quota, written = 0;
    while (first < end) {
        own = (source_cursor){shared.nexts[ITEM], shared.ends[ITEM]};
        key_word offset = source_offset(&cells, ITEM);
        key_word bound = end_of_tile(&cells, own, offset, quota, end, &shared);
        uint length = first_not_before(live, own.next, min(own.next + quota, own.end), offset, bound) - own.next;
        uint count, before = group_scan(length, shared.sort.rows, &count);
        quota =
            clamp(quota * (TILE_KEYS - TILE_KEYS / 8) / max(count, 1U), least_quota, min(2 * quota, (uint)TILE_KEYS));
        bool fits = count <= TILE_KEYS;
        count = fits ? count : 0;
        bound = fits ? bound : first;
        shared.per_source[ITEM] = offset - first;
        shared.slice_ends[ITEM] = before + length;
        shared.to_live_index[ITEM] = own.next - before;
        shared.nexts[ITEM] = own.next + (fits ? length : 0);
        BARRIER();
        emit_tile(&cells, count, (1U << decay_bits) - 1, &shared);

        /* The order within a run does not matter. The bound itself is above all records, and so padding is too. */
        uint bits = min(1 + bit_length(bound - first), (uint)WORD_BITS);
        ROLLED_ON_GPU
        for (uint shift = 1 + decay_bits; shift < bits; shift += 4) sort_tile_by_nibble(&shared.sort, shift);
        written += select_tile(count, (key){{first}}, rule_table, rule, slots + (size_t)GROUP * slot_keys + written,
                               &shared.sort);
        first = bound;
    }
    if (ITEM == 0) kept[GROUP] = written;
    END_KERNEL();
}
