#define NATIVE_KERNELS tile_kernels_avx2
#include "engines/tile/native_kernels.h"
