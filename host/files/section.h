/* What a format of limited dimension gets of a world: the cells of a window, without the axes that the window pins to
 * one value. They are left out from the last, until the format has its usual number. */
#ifndef NDLIFE_FILES_SECTION_H
#define NDLIFE_FILES_SECTION_H

#include "formats/format.h"

/* Refuses a window that leaves more axes than the format holds, and a world that has too few. */
ndlife_status section_check(ndlife_context *context, const char *name, const struct format *format, unsigned dims,
                            const struct box *window);
/* Calls the format's writer. The pattern holds the cells of a window that passed the check. */
ndlife_status section_write(struct stream *stream, const struct format *format, const struct pattern *pattern,
                            const struct box *window);

#endif
