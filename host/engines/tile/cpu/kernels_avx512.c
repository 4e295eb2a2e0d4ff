#define NATIVE_KERNELS tile_kernels_avx512
#include "engines/tile/cpu/kernels.h"
