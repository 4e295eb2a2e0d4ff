#define NATIVE_KERNELS tile_kernels_baseline
#include "engines/tile/cpu/kernels.h"
