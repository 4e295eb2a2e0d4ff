#define WINDOW_CHOICE hashlife_window_baseline
#include "engines/hashlife/window.h"
