#define NATIVE_KERNELS tile_kernels_avx2
#include "engines/tile/cpu/kernels.h"
