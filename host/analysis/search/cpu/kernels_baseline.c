#define NATIVE_ADVANCE advance_baseline
#include "analysis/search/cpu/kernels.h"
