#define NATIVE_ADVANCE advance_avx512
#include "analysis/search/cpu/kernels.h"
