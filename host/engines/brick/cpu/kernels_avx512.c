#define NATIVE_KERNELS brick_kernels_avx512
#include "engines/brick/cpu/kernels.h"
