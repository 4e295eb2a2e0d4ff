/* The CPU shape: one item sorts a segment that fits the cache, counting each digit while it moves the one before. */

#define CPU_DIGIT_BITS 12
#define MOST_DIGITS (1 << CPU_DIGIT_BITS)

INLINE void clear_counts(uint *counts, uint digits) {
    for (uint digit = 0; digit < digits; digit++) counts[digit] = 0;
}

INLINE void counts_to_destinations(uint *counts, uint digits, uint destination) {
    for (uint digit = 0; digit < digits; digit++) {
        uint count = counts[digit];
        counts[digit] = destination;
        destination += count;
    }
}

INLINE void move_keys(const global void *restrict from, global void *restrict to, uint bytes, uint begin, uint end,
                      uint shift, uint mask, uint *restrict destinations, uint *restrict next_counts, uint next_shift,
                      bool is_last) {
    _Pragma("unroll 4") for (uint i = begin; i < end; i++) {
        key moved = key_load(from, i, bytes);
        key_store(to, destinations[key_digit(moved, shift, mask)]++, bytes, moved);
        if (!is_last) next_counts[key_digit(moved, next_shift, mask)]++;
    }
}

/* Sorts by the digits from `shift` up. Each pass moves the keys to the other array. */
INLINE void sort_segment(global void *from, global void *to, uint bytes, uint begin, uint end, uint shift, uint passes,
                         uint digit_bits) {
    uint digits = 1U << digit_bits, mask = digits - 1, tables[2 * MOST_DIGITS];
    uint *counts = tables, *next_counts = tables + digits;
    clear_counts(counts, digits);
    _Pragma("unroll 4") for (uint i = begin; i < end; i++) counts[key_digit(key_load(from, i, bytes), shift, mask)]++;
    for (; --passes; shift += digit_bits) {
        counts_to_destinations(counts, digits, begin);
        clear_counts(next_counts, digits);
        move_keys(from, to, bytes, begin, end, shift, mask, counts, next_counts, shift + digit_bits, false);
        SWAP(global void *, from, to);
        SWAP(uint *, counts, next_counts);
    }
    counts_to_destinations(counts, digits, begin);
    move_keys(from, to, bytes, begin, end, shift, mask, counts, next_counts, 0, true);
}

/* Takes a segment through every pass. */
KERNEL void radix_sort_alone(global void *keys, global void *spare, uint bytes, const global uint *starts, uint bits,
                             uint digit_bits, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    uint passes = (bits + digit_bits - 1) / digit_bits;
    if (bytes == 4) /* the constant takes the test of the width out of the loops */
        sort_segment(keys, spare, 4, starts[GROUP], starts[GROUP + 1], 0, passes, digit_bits);
    else
        sort_segment(keys, spare, bytes, starts[GROUP], starts[GROUP + 1], 0, passes, digit_bits);
    END_KERNEL();
}

/* For segments too few to occupy the threads. An item's counts stay private while it works, since in the table they
 * share cache lines with the other parts'. */

/* Counts each digit in a group's chunk. */
KERNEL void radix_count(const global void *restrict keys, uint bytes, const global uint *restrict starts, uint parts,
                        uint shift, uint digit_bits, global uint *restrict table, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    uint counts[MOST_DIGITS] = {0}, mask = (1U << digit_bits) - 1;
    for (uint i = own.begin; i < own.end; i++) counts[key_digit(key_load(keys, i, bytes), shift, mask)]++;
    for (uint digit = 0; digit <= mask; digit++) table[table_index(own, digit, digit_bits, parts)] = counts[digit];
    END_KERNEL();
}

/* Moves a chunk's keys to the destinations that the scanned table gives their digits. */
KERNEL void radix_scatter(const global void *restrict from, global void *restrict to, uint bytes,
                          const global uint *restrict starts, uint parts, uint shift, uint digit_bits,
                          const global uint *restrict table, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    chunk own = chunk_of_group(starts, parts);
    uint destinations[MOST_DIGITS], mask = (1U << digit_bits) - 1;
    for (uint digit = 0; digit <= mask; digit++)
        destinations[digit] = table[table_index(own, digit, digit_bits, parts)];
    for (uint i = own.begin; i < own.end; i++) {
        key moved = key_load(from, i, bytes);
        key_store(to, destinations[key_digit(moved, shift, mask)]++, bytes, moved);
    }
    END_KERNEL();
}
