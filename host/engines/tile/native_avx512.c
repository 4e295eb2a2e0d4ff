#define NATIVE_KERNELS tile_kernels_avx512
#include "engines/tile/native_kernels.h"
