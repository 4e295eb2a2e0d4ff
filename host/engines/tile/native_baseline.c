#define NATIVE_KERNELS tile_kernels_baseline
#include "engines/tile/native_kernels.h"
