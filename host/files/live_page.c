/* The viewer's page for a server to send. */
#include "files/output.h"
#include "formats/page/page.h"

ndlife_status ndlife_output_write_live_page(ndlife_output *output) {
    struct destination *destination = &output->destination;
    if (!output->format->is_page || output->state != OPEN)
        return FAIL(output->context, NDLIFE_BAD_INPUT, "%s: a live page needs an HTML output that is not yet written",
                    destination->name);
    output->state = FAILED;
    TRY(destination_begin(destination, 0));
    page_write(&destination->stream, &output->picture.style, 0);
    TRY(destination_end(destination));
    output->state = WRITTEN;
    return NDLIFE_OK;
}
