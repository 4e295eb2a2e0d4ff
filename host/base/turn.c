#include "base/turn.h"

#include "util/axis.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct turn no_turn(void) {
    struct turn turn = {{0}, {false}};
    for (unsigned axis = 0; axis < NDLIFE_MAX_DIMS; axis++) turn.from[axis] = (uint8_t)axis;
    return turn;
}

static bool take_word(const char **text, const char *word) {
    *text += strspn(*text, " \t");
    bool is_there = !strncmp(*text, word, strlen(word));
    if (is_there) *text += strlen(word);
    return is_there;
}

static bool take_signed_axis(const char **text, uint8_t *axis, bool *is_negated) {
    *is_negated = take_word(text, "-") || take_word(text, "−");
    if (!*is_negated) take_word(text, "+");
    const char *letter = **text ? strchr(AXIS_LETTERS, tolower((unsigned char)**text)) : NULL;
    if (!letter) return false;
    ++*text;
    *axis = (uint8_t)(sizeof AXIS_LETTERS - 1 - strlen(letter));
    if (*axis || !isdigit((unsigned char)**text)) return true;
    char *end;
    unsigned long number = strtoul(*text, &end, 10);
    *text = end;
    *axis = (uint8_t)number;
    return number < NDLIFE_MAX_DIMS;
}

/* The number of axes in the list, or 0 if it is malformed. */
static unsigned read_axes(const char *text, struct turn *turn) {
    unsigned count = 0;
    do {
        if (count == NDLIFE_MAX_DIMS || !take_signed_axis(&text, &turn->from[count], &turn->negates[count])) return 0;
        count++;
    } while (take_word(&text, ","));
    return *text ? 0 : count;
}

ndlife_status turn_parse(ndlife_context *context, const char *text, unsigned dims, struct turn *turn) {
    *turn = no_turn();
    if (!text) return NDLIFE_OK;
    unsigned count = read_axes(text, turn);
    if (!count)
        return FAIL(context, NDLIFE_BAD_INPUT,
                    "an orientation lists the old axis of each new one, as in y,-x or z,x,y, not '%.80s'", text);
    bool is_named[NDLIFE_MAX_DIMS] = {false};
    for (unsigned i = 0; i < count; i++) {
        unsigned axis = turn->from[i];
        if (axis >= dims)
            return FAIL(context, NDLIFE_BAD_INPUT, "the orientation '%.80s' names the axis %s, which a %uD world lacks",
                        text, axis_name(axis).text, dims);
        if (is_named[axis])
            return FAIL(context, NDLIFE_BAD_INPUT, "the orientation '%.80s' names %s twice", text,
                        axis_name(axis).text);
        is_named[axis] = true;
    }
    for (unsigned axis = 0; axis < count; axis++)
        if (!is_named[axis])
            return FAIL(context, NDLIFE_BAD_INPUT, "the orientation '%.80s' leaves out %s", text, axis_name(axis).text);
    return NDLIFE_OK;
}

struct turn_text turn_in_words(const struct turn *turn, unsigned dims) {
    struct turn_text words = {""};
    char *out = words.text;
    for (unsigned axis = 0; axis < dims; axis++) {
        if (axis) *out++ = ',';
        if (turn->negates[axis]) *out++ = '-';
        out = stpcpy(out, axis_name(turn->from[axis]).text);
    }
    return words;
}

ndlife_status transform_parse(ndlife_context *context, const ndlife_transform *given, unsigned dims,
                              struct transform *transform) {
    *transform = (struct transform){.dims = dims};
    for (unsigned axis = 0; given && axis < NDLIFE_MAX_DIMS; axis++) {
        transform->offset[axis] = given->offset[axis];
        if (axis >= dims && given->offset[axis])
            return FAIL(context, NDLIFE_BAD_INPUT, "a %uD world has no axis %s to move along", dims,
                        axis_name(axis).text);
    }
    return turn_parse(context, given ? given->turn : NULL, dims, &transform->turn);
}

ndlife_status transform_box(ndlife_context *context, const struct transform *transform, struct box *box) {
    if (box_is_empty(box, transform->dims)) return NDLIFE_OK;
    const struct box old = *box;
    for (unsigned axis = 0; axis < transform->dims; axis++) {
        unsigned from = transform->turn.from[axis];
        int64_t offset = transform->offset[axis], *min = &box->min[axis], *max = &box->max[axis];
        if (transform->turn.negates[axis] ? __builtin_sub_overflow(offset, old.max[from], min) ||
                                                __builtin_sub_overflow(offset, old.min[from], max)
                                          : __builtin_add_overflow(offset, old.min[from], min) ||
                                                __builtin_add_overflow(offset, old.max[from], max))
            return FAIL(context, NDLIFE_OUT_OF_RANGE, "that would put a cell past the range of int64 along %s",
                        axis_name(axis).text);
    }
    return NDLIFE_OK;
}

bool transform_stays_within(const struct transform *transform, unsigned last_axes) {
    for (unsigned axis = 0; axis < transform->dims; axis++) {
        bool is_turned = transform->turn.from[axis] != axis || transform->turn.negates[axis];
        if (transform->offset[axis] || (is_turned && axis < transform->dims - last_axes)) return false;
    }
    return true;
}
