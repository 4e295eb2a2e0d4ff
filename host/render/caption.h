/* The lines above a picture: the rule, generation and population, how the view was made, and any key to colours. */
#ifndef NDLIFE_RENDER_CAPTION_H
#define NDLIFE_RENDER_CAPTION_H

#include "render/scene.h"

/* In pixels; 0 when there is no caption. */
int caption_height(const struct style *style, double em);
int caption_width(const struct style *style, const struct scene *scene, const struct box *window);
void caption_draw(struct canvas *canvas, const struct style *style, const struct scene *scene,
                  const struct frame_content *content);

#endif
