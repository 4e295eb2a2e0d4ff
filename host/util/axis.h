/* What files and pictures call the axes. */
#ifndef NDLIFE_UTIL_AXIS_H
#define NDLIFE_UTIL_AXIS_H

#include <stdio.h>

#define AXIS_LETTERS "xyzw"
enum { LETTERED_AXES = sizeof AXIS_LETTERS - 1 };

/* "x", "y", "z", "w", "x4", "x5" and so on. */
struct axis_name {
    char text[12];
};

static inline struct axis_name axis_name(unsigned axis) {
    struct axis_name name = {""};
    if (axis < LETTERED_AXES)
        name.text[0] = AXIS_LETTERS[axis];
    else
        snprintf(name.text, sizeof name.text, "x%u", axis);
    return name;
}

#endif
