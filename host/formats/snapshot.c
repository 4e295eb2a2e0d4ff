#include "formats/format.h"

const struct format snapshot_format = {
    .name = "ndl", .title = "an ndlife snapshot", .extensions = "ndl", .magic = "\x89NDL\r\n\x1a\n"};
