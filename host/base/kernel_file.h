/* Numbers in the text files of Linux's /proc and /sys. */
#ifndef NDLIFE_BASE_KERNEL_FILE_H
#define NDLIFE_BASE_KERNEL_FILE_H

#include <stdint.h>

/* In folder/name, on the first line that starts with `key`, the number that comes `skipped` numbers after the key.
 * `otherwise` if there is none. */
uint64_t kernel_file_number(const char *folder, const char *name, const char *key, unsigned skipped,
                            uint64_t otherwise);

#endif
