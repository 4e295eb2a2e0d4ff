/* One item takes a range through three kernels, under a rule without a field of decay.
 *
 * Sorting takes a pass for each 12 bits of a record, and the cells of a sparse range use few of a field's values. So
 * the range numbers the values that its cells and their neighbours have, on each axis but the last. A cell's *rank* has
 * those numbers as its digits. Ranks are in the order of keys, and a neighbour is still at a fixed offset. */

enum {
    SHORT_RANK_BITS = 2 * CPU_DIGIT_BITS, /* ranking would save no pass */
    RECORDS_PER_RANKED_FIELD = 4,         /* with fewer, it would cost more than it saves */
    INDEX_BITS = 16,                      /* of a cell that a range's records come from */
    RUN_BLOCK = 1024,
    CACHE_LINE_BYTES = 64,
};

/* With no `axis_starts`, a rank is the key less `top`. */
typedef struct {
    key_word axis_starts; /* a bit at the field of each axis but x */
    key_word top;         /* the last axis's least value */
    uint records, rank_bits;
    uint sizes[11]; /* how many values each other axis has */
} range_header;

typedef struct {
    global key_word *records, *spare, *values;
    global range_header *header;
} slot;

#define SLOT_PARAMETERS global key_word *records, global key_word *spare, uint slot_keys, uint range_records

INLINE slot slot_of_group(SLOT_PARAMETERS) {
    size_t start = (size_t)GROUP * slot_keys;
    global key_word *header = records + start + slot_records(range_records);
    return (slot){records + start, spare + start, header + SLOT_HEADER_KEYS, (global range_header *)header};
}

INLINE uint record_bytes(const global range_header *header) {
    return header->rank_bits < 32 ? 4 : KEY_BYTES;
}

/* Few records do not pay for many counters. */
INLINE uint passes_for(uint bits, uint count) {
    uint widest = clamp(31 - clz(count | 1), 6U, (uint)CPU_DIGIT_BITS);
    return max((bits + widest - 1) / widest, 1U);
}

/* Sorts by `bits` bits from `shift` up, above which all are 0. Returns the array that the result is in. */
INLINE global key_word *sort_by_field(global key_word *keys, global key_word *spare, uint bytes, uint count, uint shift,
                                      uint bits) {
    uint passes = passes_for(bits, count);
    sort_segment(keys, spare, bytes, 0, count, shift, passes, (bits + passes - 1) / passes);
    return passes % 2 ? spare : keys;
}

/* Numbers the values within `reach` of the cells' field, lists them, and adds the cells' numbers times `stride` to
 * their ranks. `scratch` holds twice the cells. Returns how many values there are, or 0 if over `capacity`. */
INLINE uint rank_field(const global key_word *cells, uint count, uint shift, uint bits, uint reach, key_word stride,
                       global key_word *ranks, global key_word *scratch, global key_word *values, uint capacity) {
    key_word mask = ((key_word)1 << bits) - 1, unlisted = 0;
    for (uint i = 0; i < count; i++) scratch[i] = (cells[i] >> shift & mask) << INDEX_BITS | i;
    const global key_word *sorted = sort_by_field(scratch, scratch + count, KEY_BYTES, count, INDEX_BITS, bits);
    uint size = 0;
    for (uint i = 0; i < count; i++) {
        key_word value = sorted[i] >> INDEX_BITS;
        size += (uint)min(value + reach + 1 - unlisted, (key_word)(2 * reach + 1));
        if (size > capacity) return 0;
        for (uint back = 0; back <= 2 * reach; back++) values[size - 1 - back] = value + reach - back;
        unlisted = value + reach + 1;
        ranks[sorted[i] & ((1 << INDEX_BITS) - 1)] += (size - 1 - reach) * stride;
    }
    return size;
}

/* Follows the `count` cells at the front of the spare with their ranks, and fills in the header, unless that would not
 * shorten the records. */
INLINE bool rank_cells(slot own, uint count, key_word first, key_word last, key_word axis_starts, uint reach,
                       uint capacity) {
    global key_word *ranks = own.spare + count, *values = own.values;
    for (uint i = 0; i < count; i++) ranks[i] = 0;
    key_word stride = 1;
    uint shift = 0, axis = 0;
    for (key_word rest = axis_starts; rest; rest &= rest - 1) {
        uint bits = LOWEST_BIT(rest) - shift;
        if (bits + INDEX_BITS > WORD_BITS) return false;
        uint size = rank_field(own.spare, count, shift, bits, reach, stride, ranks, ranks + count, values, capacity);
        if (!size) return false;
        own.header->sizes[axis++] = size;
        values += size;
        capacity -= size;
        stride *= size;
        shift += bits;
    }
    key_word top = first >> shift;
    uint rank_bits = bit_length(((last >> shift) - top + 1) * stride - 1);
    if (rank_bits >= own.header->rank_bits) return false;
    for (uint i = 0; i < count; i++) ranks[i] += ((own.spare[i] >> shift) - top) * stride;
    own.header->axis_starts = axis_starts;
    own.header->top = top;
    own.header->rank_bits = rank_bits;
    return true;
}

/* What an offset of keys adds to a rank. */
INLINE key_word rank_offset(const global range_header *header, key_word offset, uint reach) {
    key_word stride = 1, sum = 0;
    uint shift = 0, axis = 0;
    offset += reach * (header->axis_starts | 1); /* so that no field is negative */
    for (key_word rest = header->axis_starts; rest; rest &= rest - 1) {
        sum += (((offset & ((rest & -rest) - 1)) >> shift) - reach) * stride;
        stride *= header->sizes[axis++];
        shift = LOWEST_BIT(rest);
    }
    return sum + ((offset >> shift) - reach) * stride;
}

INLINE key_word key_of_rank(slot own, key_word rank) {
    const global key_word *values = own.values;
    key_word cell = 0;
    uint shift = 0, axis = 0;
    for (key_word rest = own.header->axis_starts; rest; rest &= rest - 1) {
        uint size = own.header->sizes[axis++];
        cell |= values[rank % size] << shift;
        rank /= size;
        values += size;
        shift = LOWEST_BIT(rest);
    }
    return cell | (rank + own.header->top) << shift;
}

/* Copies the cells of all slices, each once, and moves the slices to the copy. Slices descend as offsets ascend. */
INLINE uint gather_slices(const page *cells, uint *begins, uint *ends, global key_word *to) {
    uint count = 0, copied_end = 0;
    for (uint source = cells->sources; source--;) {
        uint length = ends[source] - begins[source];
        for (uint i = max(begins[source], copied_end); i < ends[source]; i++) to[count++] = cells->live[i];
        copied_end = ends[source];
        begins[source] = count - length;
        ends[source] = count;
    }
    return count;
}

INLINE void emit_slice(const global key_word *restrict ranks, uint count, key_word addend,
                       global void *restrict records, uint at, uint bytes) {
    if (bytes == 4)
        for (size_t i = 0; i < count; i++) ((global uint *)records + at)[i] = (uint)(2 * ranks[i] + addend);
    else
        for (size_t i = 0; i < count; i++) ((global key_word *)records + at)[i] = 2 * ranks[i] + addend;
}

/* Writes a record for each neighbour in the range, and last the cells' own. The sort is stable, so it can skip the flag
 * and still leave those at the ends of their runs. */
KERNEL void emit_range(PAGE_PARAMETERS, ulong axis_starts, uint reach, SLOT_PARAMETERS, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    const page cells = PAGE_OF_PARAMETERS(0);
    slot own = slot_of_group(records, spare, slot_keys, range_records);
    uint begins[MOST_SOURCES], ends[MOST_SOURCES], total = 0;
    key_word first = cut_before(&cells, first_range + GROUP, begins, 0);
    key_word end = cut_before(&cells, first_range + GROUP + 1, ends, 0);
    uint count = gather_slices(&cells, begins, ends, own.spare);
    for (uint source = 0; source < cells.sources; source++) total += ends[source] - begins[source];
    own.header->axis_starts = 0;
    own.header->top = first;
    own.header->records = total;
    own.header->rank_bits = total ? bit_length(end - 1 - first) : 0;

    bool is_ranked = axis_starts && own.header->rank_bits > SHORT_RANK_BITS && count <= 1 << INDEX_BITS &&
                     count * (uint)popcount(axis_starts) * RECORDS_PER_RANKED_FIELD <= total &&
                     rank_cells(own, count, first, end - 1, (key_word)axis_starts, reach, slot_values(range_records));
    const global key_word *ranks = own.spare + (is_ranked ? count : 0);
    for (uint i = 1, at = 0, self = cells.sources / 2; i <= cells.sources; i++) {
        uint source = (self + i) % cells.sources, length = ends[source] - begins[source];
        key_word offset = is_ranked ? rank_offset(own.header, offsets[source], reach) : offsets[source] - first;
        emit_slice(ranks + begins[source], length, 2 * offset + (source == self), own.records, at,
                   record_bytes(own.header));
        at += length;
    }
    END_KERNEL();
}

KERNEL void sort_range(SLOT_PARAMETERS, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    slot own = slot_of_group(records, spare, slot_keys, range_records);
    /* The first pass scatters into it, and would wait for each line. */
    for (uint byte = 0; byte < own.header->records * record_bytes(own.header); byte += CACHE_LINE_BYTES)
        PREFETCH((global char *)own.spare + byte);
    if (record_bytes(own.header) == 4) /* the constant takes the test of the width out of the loops */
        sort_by_field(own.records, own.spare, 4, own.header->records, 1, own.header->rank_bits);
    else
        sort_by_field(own.records, own.spare, KEY_BYTES, own.header->records, 1, own.header->rank_bits);
    END_KERNEL();
}

INLINE key_word record_at(const global void *records, size_t index, uint bytes) {
    return bytes == 4 ? ((const global uint *)records)[index] : ((const global key_word *)records)[index];
}

/* Writes the ranks that live next, and counts them. Runs end unpredictably, so the loops have no branch: the first
 * lists the ends, and the second applies the rule to each. */
INLINE uint select_ranks(global void *restrict sorted, uint bytes, uint count, const global uchar *restrict rule_table,
                         uint last_count, global key_word *restrict living) {
    if (count) key_store(sorted, count, bytes, (key){{~record_at(sorted, count - 1, bytes)}});
    uint kept = 0, last_end = -1U, ends[RUN_BLOCK];
    for (uint block = 0; block < count; block += RUN_BLOCK) {
        uchar is_end[RUN_BLOCK];
        size_t length = min(count - block, (uint)RUN_BLOCK), runs = 0;
        for (size_t i = 0; i < length; i++)
            is_end[i] = (record_at(sorted, block + i, bytes) ^ record_at(sorted, block + i + 1, bytes)) > 1;
        _Pragma("unroll 8") for (size_t i = 0; i < length; i++) {
            ends[runs] = block + (uint)i;
            runs += is_end[i];
        }
        _Pragma("unroll 2") for (size_t i = 0; i < runs; last_end = ends[i++]) {
            key_word record = record_at(sorted, ends[i], bytes);
            uint is_alive = (uint)record & 1;
            living[kept] = record >> 1;
            kept += rule_table[min(ends[i] - last_end - is_alive, last_count)] >> is_alive & 1;
        }
    }
    return kept;
}

/* Leaves the range's living cells at the front of its spare, and their number in kept[group]. */
KERNEL void select_range(SLOT_PARAMETERS, const global uchar *restrict rule_table, uint last_count,
                         global uint *restrict kept, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    slot own = slot_of_group(records, spare, slot_keys, range_records);
    uint count = own.header->records;
    global key_word *sorted = own.records, *ranks = own.spare;
    if (passes_for(own.header->rank_bits, count) % 2) SWAP(global key_word *, sorted, ranks);
    uint living = record_bytes(own.header) == 4 ? select_ranks(sorted, 4, count, rule_table, last_count, ranks)
                                                : select_ranks(sorted, KEY_BYTES, count, rule_table, last_count, ranks);
    for (uint i = 0; i < living; i++) own.spare[i] = key_of_rank(own, ranks[i]);
    kept[GROUP] = living;
    END_KERNEL();
}
