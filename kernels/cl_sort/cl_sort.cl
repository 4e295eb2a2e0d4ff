/* The program of the cl-sort engine, built for each key width (KEY_BYTES) and shape. */
#include "cl_sort/emit.h"
#include "cl_sort/select.h"
#include "primitives/compaction.h"
#include "primitives/radix_sort.h"
#include "primitives/scan.h"

#if KEY_WORDS == 1
#include "cl_sort/cut.h"
#if GPU_SHAPE
#include "cl_sort/range_gpu.h"
#else
#include "cl_sort/range_cpu.h"
#endif
#endif
