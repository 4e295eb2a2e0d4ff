/* Paints the cubes of a cube view, and their shadow, over its box. */
#ifndef NDLIFE_RENDER_LIGHTING_H
#define NDLIFE_RENDER_LIGHTING_H

#include "render/cube_view.h"

ndlife_status draw_lit_cubes(const struct cube_view *view, const struct scene *scene,
                             const struct frame_content *content, struct canvas *canvas, int left, int top);

#endif
