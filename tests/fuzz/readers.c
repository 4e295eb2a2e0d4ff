/* A libFuzzer target. Each input is tried as a rule, as a file of unknown format, and as a file of one named format.
 * Whatever is accepted must read back the same once written, and whatever is refused must get a printable message. */
#include "fuzz/readers.h"

#include "ndlife.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUIRE(condition) require(context, condition, #condition)
#define PICK(array, number) (array)[(number) % (sizeof(array) / sizeof *(array))]

enum { MEMORY_BYTES = 32 << 20, MOST_BATCHES = 40, MOST_CELLS_WRITTEN = 2000, LONGEST_RULE = 100 };

/* The linker puts this in place of the snapshot's CRC, which no mutation would get past. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
NDLIFE_API unsigned long __wrap_crc32(unsigned long so_far, const uint8_t *bytes, unsigned size) {
    (void)so_far, (void)bytes, (void)size;
    return 0;
}

static void require(const ndlife_context *context, bool holds, const char *condition) {
    if (holds) return;
    fprintf(stderr, "%s does not hold; the latest message is: %s\n", condition, ndlife_message(context));
    abort();
}

static void check_message(void *context, const char *message) {
    REQUIRE(message[0]);
    for (; *message; message++) REQUIRE(*message >= ' ' && *message <= '~');
}

/* A tiny file may rightly hold millions of cells, which would only slow the search. */
static bool has_run_long(void *batches) {
    return ++*(unsigned *)batches > MOST_BATCHES;
}

struct memory_file {
    int fd;
    char path[32];
};

static struct memory_file memory_file_of(const void *bytes, size_t size) {
    struct memory_file file = {.fd = memfd_create("pattern", 0)};
    if (file.fd < 0 || write(file.fd, bytes, size) != (ssize_t)size) abort();
    snprintf(file.path, sizeof file.path, "/dev/fd/%d", file.fd);
    return file;
}

static void check_round_trip(ndlife_context *context, ndlife_world *world, const char *format) {
    struct memory_file file = memory_file_of("", 0);
    ndlife_output *output;
    ndlife_world *copy = NULL;
    if (!ndlife_output_open(context, file.path, format, ndlife_world_dims(world), &output) &&
        !ndlife_output_write(output, world, NULL, NULL)) {
        uint64_t digest = 0, copy_digest = 0;
        bool holds_only_cells = !strcmp(format, "npy") || !strcmp(format, "csv");
        REQUIRE(
            !ndlife_world_load(context, file.path, NULL, 0, holds_only_cells ? ndlife_world_rule(world) : NULL, &copy));
        REQUIRE(!ndlife_world_digest(world, &digest) && !ndlife_world_digest(copy, &copy_digest));
        REQUIRE(digest == copy_digest && ndlife_world_dims(world) == ndlife_world_dims(copy));
        REQUIRE(holds_only_cells || !strcmp(ndlife_world_rule(world), ndlife_world_rule(copy)));
        REQUIRE(holds_only_cells || ndlife_world_generation(world) == ndlife_world_generation(copy));
    }
    ndlife_world_free(copy);
    ndlife_output_free(output);
    close(file.fd);
}

static void try_file(ndlife_context *context, const char *path, const char *format, size_t choice) {
    static const char *const writers[] = {"txt", "csv", "rle", "rle3", "lif", "npy", "ndl", "mc", "txt.gz"};
    unsigned batches = 0;
    ndlife_world *world;
    uint64_t population;
    ndlife_set_cancel(context, has_run_long, &batches);
    ndlife_status status = ndlife_world_load(context, path, format, 0, NULL, &world);
    if (!status) status = ndlife_world_population(world, &population);
    ndlife_set_cancel(context, NULL, NULL);
    if (status)
        check_message(context, ndlife_message(context));
    else if (population <= MOST_CELLS_WRITTEN)
        check_round_trip(context, world, PICK(writers, choice));
    ndlife_world_free(world);
}

static void try_rule(ndlife_context *context, const uint8_t *bytes, size_t size) {
    char text[LONGEST_RULE + 1] = "";
    memcpy(text, bytes, size);
    for (unsigned dims = 1; dims <= 6; dims++) {
        ndlife_world *world, *copy;
        if (ndlife_world_new(context, dims, text, &world)) continue;
        REQUIRE(!ndlife_world_new(context, dims, ndlife_world_rule(world), &copy));
        REQUIRE(!strcmp(ndlife_world_rule_in_words(world), ndlife_world_rule_in_words(copy)));
        ndlife_world_free(copy);
        ndlife_world_free(world);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const readers[] = {"txt",     "rle", "rle3",     "cells",      "life105",
                                          "life106", "mc",  "npy-grid", "npy-coords", "npy-states",
                                          "mcl",     "ndl", "slices",   "apgcode"};
    ndlife_context *context = ndlife_context_new();
    if (!context) abort();
    REQUIRE(!ndlife_set_engine(context, "cpu") && !ndlife_set_threads(context, 1) &&
            !ndlife_set_memory(context, MEMORY_BYTES));
    ndlife_set_warning(context, check_message, context);
    if (size && size <= LONGEST_RULE) try_rule(context, bytes, size);
    struct memory_file file = memory_file_of(bytes, size);
    try_file(context, file.path, NULL, size);
    if (size % 3 == 0) try_file(context, file.path, PICK(readers, size / 3), size / 3);
    close(file.fd);
    ndlife_context_free(context);
    return 0;
}
