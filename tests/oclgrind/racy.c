/* Runs a kernel that lacks a barrier, and exits with 0. The gate must fail all the same. */
#include "kernel_sources.h"
#include "opencl/device.h"
#include "support/twin.h"

static const char racy_source[] = "kernel void rotate_items(global uint *out, PROGRESS_PARAMETERS) {\n"
                                  "    local uint shared[GROUP_SIZE];\n"
                                  "    BEGIN_KERNEL();\n"
                                  "    uint item = get_local_id(0);\n"
                                  "    shared[item] = item;\n"
                                  "    out[item] = shared[(item + 1) % GROUP_SIZE];\n"
                                  "    END_KERNEL();\n"
                                  "}\n";

int main(void) {
    ndlife_context *context = context_for("opencl", "gpu");
    struct device *device;
    struct program *program;
    struct buffer out;
    assert_ok(context, device_open(context, &device));
    assert_ok(context, program_build(device, loop_probe_source /* for its macros */, racy_source, 4, &program));
    assert_ok(context, buffer_create(device, 4 * sizeof(uint32_t), &out));
    assert_ok(context, LAUNCH(program, "rotate_items", 1, ARG_BUFFER(out)));
    buffer_release(device, &out);
    ndlife_context_free(context);
    return 0;
}
