#define NATIVE_KERNELS brick_kernels_avx2
#include "engines/brick/cpu/kernels.h"
