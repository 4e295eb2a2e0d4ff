#include "base/big.h"

#include <gmp.h>
#include <string.h>

_Static_assert(GMP_NUMB_BITS == 64, "a limb is a uint64_t");

void limbs_add_product(uint64_t *sum, const uint64_t *term, size_t count, unsigned __int128 factor) {
    mpn_addmul_1((mp_limb_t *)sum, (const mp_limb_t *)term, (mp_size_t)count, (mp_limb_t)factor);
    if (factor >> 64 && count > 1)
        mpn_addmul_1((mp_limb_t *)sum + 1, (const mp_limb_t *)term, (mp_size_t)count - 1, (mp_limb_t)(factor >> 64));
}

bool big_fits(const struct big *number) {
    return mpn_zero_p((const mp_limb_t *)number->limbs + 1, BIG_LIMBS - 1);
}

uint64_t big_saturated(const struct big *number) {
    return big_fits(number) ? number->limbs[0] : UINT64_MAX;
}

/* mpn_get_str would allocate for the longest numbers. */
struct big_digits big_in_digits(const struct big *number) {
    struct big rest = *number;
    struct big_digits digits = {0};
    mp_limb_t *limbs = (mp_limb_t *)rest.limbs;
    char *end = digits.text + sizeof digits.text, *first = end - 1;
    do *--first = (char)('0' + mpn_divrem_1(limbs, 0, limbs, BIG_LIMBS, 10));
    while (!mpn_zero_p(limbs, BIG_LIMBS));
    memmove(digits.text, first, (size_t)(end - first));
    return digits;
}
