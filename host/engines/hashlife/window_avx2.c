#define WINDOW_CHOICE hashlife_window_avx2
#include "engines/hashlife/window.h"
