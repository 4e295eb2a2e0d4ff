/* The GPU shape takes 8 bits a pass. radix_count makes each chunk's histogram, a scan of those gives each digit of each
 * chunk its destination, and radix_scatter moves the keys there. It sorts a tile at a time in local memory first, so
 * that neighbouring items write to neighbouring addresses. A pass reads each key twice and writes it once. */

#define DIGITS 256
#define EACH_DIGIT(digit) for (uint digit = ITEM; digit < DIGITS; digit += GROUP_SIZE)

/* Odd, so that the items' runs start in different banks, and under 16, so that an item's counts fit 4 bits. More
 * would take over 80 registers, and leave room for fewer than three groups on a multiprocessor. */
#ifndef KEYS_PER_ITEM
#define KEYS_PER_ITEM (KEY_BYTES == 4 ? 11 : KEY_BYTES == 8 ? 7 : KEY_BYTES <= 24 ? 3 : 1)
#endif
#define TILE_KEYS (GROUP_SIZE * KEYS_PER_ITEM)
#define EACH_OWN_KEY(k)                                                                                                \
    UNROLL                                                                                                             \
    for (uint k = 0; k < KEYS_PER_ITEM; k++)

/* Neighbouring keys often share a digit, so a histogram has several copies for their atomics to spread over. */
#define HISTOGRAM_COPIES (GROUP_SIZE < 32 ? 1 : GROUP_SIZE / 32)

/* A tile is ranked 4 bits at a time. Each item has 16 counters of 16 bits: nibbles n and n + 8 share word n. */
#define COUNTER_WORDS 8
/* Padding spreads the items' counters over the banks. Their addresses differ by constants, which spares registers. */
#define PADDED(word) ((word) + (GROUP_SIZE < 32 ? 0 : (word) / 32))
#define TABLE_WORDS (PADDED(COUNTER_WORDS * GROUP_SIZE) < DIGITS ? DIGITS : PADDED(COUNTER_WORDS * GROUP_SIZE))

typedef struct {
    key tile[TILE_KEYS];
    uint table[TABLE_WORDS];   /* the counters, or a histogram */
    uint destinations[DIGITS]; /* where the chunk's next key of each digit goes */
    uint rows[SCAN_WORDS];
} sort_memory;

INLINE void make_histogram(const global void *keys, uint bytes, chunk own, uint shift, local uint *histogram) {
    for (uint i = ITEM; i < DIGITS * HISTOGRAM_COPIES; i += GROUP_SIZE) histogram[i] = 0;
    BARRIER();
    local uint *copy = histogram + ITEM % HISTOGRAM_COPIES;
    _Pragma("unroll 4") for (uint i = own.begin + ITEM; i < own.end; i += GROUP_SIZE) {
        atomic_inc(copy + key_digit(key_load(keys, i, bytes), shift, DIGITS - 1) * HISTOGRAM_COPIES);
    }
    BARRIER();
}

INLINE uint histogram_count(const local uint *histogram, uint digit) {
    uint count = 0;
    UNROLL
    for (uint copy = 0; copy < HISTOGRAM_COPIES; copy++) count += histogram[digit * HISTOGRAM_COPIES + copy];
    return count;
}

/* Turns the counters into the indices where each item's keys of each nibble begin. */
INLINE void scan_counters(local sort_memory *shared) {
    local uint *counters = shared->table + PADDED(ITEM * COUNTER_WORDS);
    uint before[COUNTER_WORDS], own = 0, total;
    UNROLL
    for (uint i = 0; i < COUNTER_WORDS; i++) {
        before[i] = own;
        own += counters[i];
    }
    uint base = group_scan(own, shared->rows, &total);
    base += total << 16; /* the high nibbles follow all the low ones */
    UNROLL
    for (uint i = 0; i < COUNTER_WORDS; i++) counters[i] = base + before[i];
    BARRIER();
}

/* Stable, since each item takes consecutive keys and the counters are scanned in the items' order. */
INLINE void sort_tile_by_nibble(local sort_memory *shared, uint shift) {
    local uint *counters = shared->table + PADDED(ITEM);
    const local key *own_keys = shared->tile + ITEM * KEYS_PER_ITEM;
    key keys[KEYS_PER_ITEM];
    ulong counts = 0, ranks = 0; /* 4 bits a nibble, and 4 bits a key */
    EACH_OWN_KEY(k) {
        keys[k] = own_keys[k];
        uint field = 4 * key_digit(keys[k], shift, 15);
        ranks |= (counts >> field & 15) << 4 * k;
        counts += 1UL << field;
    }
    UNROLL
    for (uint word = 0; word < COUNTER_WORDS; word++) {
        uint low = (uint)counts >> 4 * word & 15, high = (uint)(counts >> 32) >> 4 * word & 15;
        counters[word * PADDED(GROUP_SIZE)] = low | high << 16;
    }
    BARRIER();
    scan_counters(shared);
    EACH_OWN_KEY(k) {
        uint nibble = key_digit(keys[k], shift, 15);
        uint pair = counters[nibble % COUNTER_WORDS * PADDED(GROUP_SIZE)];
        uint destination = nibble < COUNTER_WORDS ? pair & 0xffff : pair >> 16;
        shared->tile[destination + (uint)(ranks >> 4 * k & 15)] = keys[k];
    }
    BARRIER();
}

INLINE uint tile_digit(const local sort_memory *shared, uint index, uint shift) {
    return key_digit(shared->tile[index], shift, DIGITS - 1);
}

/* Writes a sorted tile. Each digit's destination is first lowered by where its run starts, and then raised by where the
 * run ends. Padding takes part, since only a chunk's last tile has any. */
INLINE void write_tile(local sort_memory *shared, uint count, uint shift, global void *to, uint bytes) {
    ROLLED_ON_GPU
    for (uint i = ITEM; i < TILE_KEYS; i += GROUP_SIZE) {
        uint digit = tile_digit(shared, i, shift);
        if (digit != tile_digit(shared, max(i, 1U) - 1, shift)) shared->destinations[digit] -= i;
    }
    BARRIER();
    ROLLED_ON_GPU
    for (uint i = ITEM; i < count; i += GROUP_SIZE)
        key_store(to, shared->destinations[tile_digit(shared, i, shift)] + i, bytes, shared->tile[i]);
    BARRIER();
    ROLLED_ON_GPU
    for (uint i = ITEM; i < TILE_KEYS; i += GROUP_SIZE) {
        uint digit = tile_digit(shared, i, shift);
        if (i + 1 == TILE_KEYS || digit != tile_digit(shared, i + 1, shift)) shared->destinations[digit] += i + 1;
    }
    BARRIER();
}

INLINE void scatter_chunk(const global void *from, global void *to, uint bytes, chunk own, uint shift,
                          local sort_memory *shared) {
    for (uint first = own.begin; first < own.end; first += TILE_KEYS) {
        uint count = min(own.end - first, (uint)TILE_KEYS);
        EACH_OWN_KEY(k) {
            uint i = k * GROUP_SIZE + ITEM;
            key loaded = key_all_ones(); /* padding stays last */
            if (i < count) loaded = key_load(from, first + i, bytes);
            EACH_WORD(w) shared->tile[i].word[w] = loaded.word[w];
        }
        BARRIER();
        ROLLED_ON_GPU
        for (uint nibble = 0; nibble < 2; nibble++) sort_tile_by_nibble(shared, shift + 4 * nibble);
        write_tile(shared, count, shift, to, bytes);
    }
}

/* Counts each digit in a group's chunk. */
KERNEL void radix_count(const global void *restrict keys, uint bytes, const global uint *restrict starts, uint parts,
                        uint shift, uint digit_bits, global uint *restrict table, PROGRESS_PARAMETERS) {
    local uint histogram[DIGITS * HISTOGRAM_COPIES];
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    make_histogram(keys, bytes, own, shift, histogram);
    EACH_DIGIT(digit) table[table_index(own, digit, digit_bits, parts)] = histogram_count(histogram, digit);
    END_KERNEL();
}

/* Moves a chunk's keys to the destinations that the scanned table gives their digits. */
KERNEL void radix_scatter(const global void *restrict from, global void *restrict to, uint bytes,
                          const global uint *restrict starts, uint parts, uint shift, uint digit_bits,
                          const global uint *restrict table, PROGRESS_PARAMETERS) {
    local sort_memory shared;
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    EACH_DIGIT(digit) shared.destinations[digit] = table[table_index(own, digit, digit_bits, parts)];
    scatter_chunk(from, to, bytes, own, shift, &shared);
    END_KERNEL();
}

INLINE void histogram_to_places(local sort_memory *shared, uint first_destination) {
    uint first = part_start(DIGITS, ITEM, GROUP_SIZE), end = part_start(DIGITS, ITEM + 1, GROUP_SIZE), own = 0, total;
    for (uint digit = first; digit < end; digit++) own += histogram_count(shared->table, digit);
    uint destination = first_destination + group_scan(own, shared->rows, &total);
    for (uint digit = first; digit < end; digit++) {
        shared->destinations[digit] = destination;
        destination += histogram_count(shared->table, digit);
    }
}

/* Takes a segment through every pass. */
KERNEL void radix_sort_alone(global void *from, global void *to, uint bytes, const global uint *starts, uint bits,
                             uint digit_bits, PROGRESS_PARAMETERS) {
    local sort_memory shared;
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, 1);
    for (uint shift = 0; shift < bits; shift += digit_bits) {
        make_histogram(from, bytes, own, shift, shared.table);
        histogram_to_places(&shared, own.begin);
        scatter_chunk(from, to, bytes, own, shift, &shared);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        SWAP(global void *, from, to);
    }
    END_KERNEL();
}
