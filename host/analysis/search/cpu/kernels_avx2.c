#define NATIVE_ADVANCE advance_avx2
#include "analysis/search/cpu/kernels.h"
