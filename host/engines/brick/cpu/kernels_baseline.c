#define NATIVE_KERNELS brick_kernels_baseline
#include "engines/brick/cpu/kernels.h"
