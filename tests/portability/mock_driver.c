/* Stands in for a vendor's OpenCL library, and says when the ICD loader opens it. */
#include <stdio.h>

__attribute__((constructor)) static void announce(void) {
    fputs("the mock driver was loaded\n", stderr);
}
