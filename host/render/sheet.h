/* A sheet: a heading above rows of cards, each a small picture with labels below it. */
#ifndef NDLIFE_RENDER_SHEET_H
#define NDLIFE_RENDER_SHEET_H

#include "render/scene.h"

struct sheet {
    ndlife_context *context;
    unsigned dims;
    struct style style;
    size_t cards, drawn; /* how many it has room for, and how many are there */
    int columns, side;   /* a card is a square of this side, and its labels */
    int left, top;       /* of the first card */
    struct canvas canvas;
};

struct card_labels {
    struct label title, lines[2];
};

/* Lays out up to `wanted` cards. Free the sheet after a failure too. */
ndlife_status sheet_start(struct sheet *sheet, ndlife_context *context, unsigned dims, const struct style *style,
                          size_t wanted);
void sheet_free(struct sheet *sheet);
/* The style's caption, if it has one, takes the place of both lines. */
void sheet_draw_heading(struct sheet *sheet, const char *title, const char *note);
ndlife_status sheet_draw_card(struct sheet *sheet, const struct frame_content *content,
                              const struct card_labels *labels);

#endif
