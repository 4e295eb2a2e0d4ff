#define WINDOW_CHOICE hashlife_window_avx512
#include "engines/hashlife/window.h"
