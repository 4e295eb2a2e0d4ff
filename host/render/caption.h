/* The two lines above a picture: the rule, generation and population, then how the view was made. */
#ifndef NDLIFE_RENDER_CAPTION_H
#define NDLIFE_RENDER_CAPTION_H

#include "render/picture.h"

/* In ems. */
#define PAGE_MARGIN 1.3
#define CAPTION_WIDTH 32

/* In pixels; 0 when there is no caption. */
int caption_height(const struct style *style, double em);
void caption_draw(struct picture *picture, const struct subject *subject);

#endif
