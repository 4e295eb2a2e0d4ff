/* Gives the fuzzer's seeds to its target, with any compiler. To keep a finding as a test, put it in corpus/. */
#include "fuzz/readers.h"
#include "support/scratch.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static void for_each_file(const char *pattern, ndlife_context *context, void check(ndlife_context *, const char *)) {
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0); /* fails if nothing matches */
    for (size_t i = 0; i < files.gl_pathc; i++) check(context, files.gl_pathv[i]);
    globfree(&files);
}

/* Its beginnings too, as from a download that was cut short: at every byte of a header, and then more sparsely. */
static void replay(ndlife_context *context, const char *path) {
    (void)context;
    uint8_t bytes[4096];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_true(feof(file));
    fclose(file);
    fprintf(stderr, "%s\n", path); /* the target aborts without naming it */
    for (size_t cut = 0; cut < size; cut += 1 + cut / 32) LLVMFuzzerTestOneInput(bytes, cut);
    LLVMFuzzerTestOneInput(bytes, size);
}

static void the_target_survives_every_seed(void **state) {
    for_each_file(SOURCE_DIR "/tests/fuzz/corpus/*", *state, replay);
    for_each_file(SOURCE_DIR "/tests/formats/cases/*", *state, replay);
}

static void check_against_name(ndlife_context *context, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    ndlife_world *world;
    ndlife_status status = !strncmp(name, "rule-", strlen("rule-"))
                               ? ndlife_world_new(context, strstr(name, "-3d") ? 3 : 2, text_of(path), &world)
                               : ndlife_world_load(context, path, NULL, 0, NULL, &world);
    ndlife_world_free(world);
    if (status != (!strncmp(name, "bad-", strlen("bad-")) ? NDLIFE_BAD_INPUT : NDLIFE_OK))
        fail_msg("%s: status %d: %s", name, status, status ? ndlife_message(context) : "accepted");
}

/* A seed that is refused at its first bytes would lead the fuzzer nowhere. */
static void only_the_bad_seeds_are_refused(void **state) {
    for_each_file(SOURCE_DIR "/tests/fuzz/corpus/*", *state, check_against_name);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_target_survives_every_seed),
                                       scratch_test(only_the_bad_seeds_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
