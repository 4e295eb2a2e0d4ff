/* Built programs on disk. These run on POCL, where a program is saved when it is built for the second time. */
#include "kernel_sources.h"
#include "opencl/device.h"
#include "support/scratch.h"
#include "support/twin.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define FOLDER "ndlife/programs"
#define ANSWERING(number)                                                                                              \
    "kernel void answer(global uint *out, PROGRESS_PARAMETERS) { BEGIN_KERNEL(); *out = " number "; END_KERNEL(); }"
static const char seven[] = ANSWERING("7"), eight[] = ANSWERING("8");

/* Builds and runs the source in a new context. */
static uint32_t answer_of(const char *source) {
    ndlife_context *context = context_for("opencl", "cpu");
    struct device *device;
    struct program *program;
    struct buffer out;
    uint32_t answer;
    assert_ok(context, device_open(context, &device));
    assert_ok(context, program_build(device, loop_probe_source /* for its macros */, source, 1, &program));
    assert_ok(context, buffer_create(device, sizeof answer, &out));
    assert_ok(context, LAUNCH(program, "answer", 1, ARG_BUFFER(out)));
    assert_ok(context, buffer_read(device, out, 0, sizeof answer, &answer));
    buffer_release(device, &out);
    ndlife_context_free(context);
    return answer;
}

/* Leaves the first file's path in `first`, unless that is null. */
static size_t count_entries(char first[PATH_MAX]) {
    glob_t files = {0};
    size_t count = glob(FOLDER "/*", 0, NULL, &files) ? 0 : files.gl_pathc;
    if (count && first) (void)snprintf(first, PATH_MAX, "%s", files.gl_pathv[0]);
    globfree(&files);
    return count;
}

struct entry {
    char path[PATH_MAX];
    size_t bytes, header_bytes;
    unsigned char contents[1 << 20];
};

static void read_only_entry(struct entry *entry) {
    assert_int_equal(count_entries(entry->path), 1);
    FILE *file = fopen(entry->path, "rb");
    assert_non_null(file);
    entry->bytes = fread(entry->contents, 1, sizeof entry->contents, file);
    assert_int_equal(fclose(file), 0);
    entry->header_bytes = 4 + strlen((char *)entry->contents + 4) + 1;
}

static void write_with_checksum(struct entry *entry) {
    memcpy(entry->contents, &(uint32_t){(uint32_t)crc32_z(0, entry->contents + 4, entry->bytes - 4)}, 4);
    write_bytes(entry->path, entry->contents, entry->bytes);
}

static void make_entry(const char *source, struct entry *entry) {
    (void)answer_of(source);
    read_only_entry(entry);
    assert_int_equal(entry->bytes, 0);
    (void)answer_of(source);
    read_only_entry(entry);
    assert_true(entry->bytes > entry->header_bytes);
}

static int enter_cache(void **state) {
    char here[PATH_MAX];
    return scratch_enter(state) || !getcwd(here, sizeof here) || setenv("XDG_CACHE_HOME", here, 1) ||
           unsetenv("NDLIFE_BINARY_CACHE");
}

/* Another program's binary under this one's key shows where the answer comes from. */
static void a_sound_entry_is_used(void **state) {
    (void)state;
    static struct entry own, other;
    make_entry(eight, &other);
    assert_int_equal(remove(other.path), 0);
    make_entry(seven, &own);
    assert_string_not_equal(own.path, other.path);
    assert_int_equal(answer_of(seven), 7);

    write_bytes(own.path, other.contents, other.bytes); /* as if the two keys had one hash */
    assert_int_equal(answer_of(seven), 7);

    memcpy(other.contents, own.contents, own.header_bytes);
    memcpy(other.path, own.path, sizeof own.path);
    write_with_checksum(&other);
    assert_int_equal(answer_of(seven), 8);
    assert_int_equal(setenv("NDLIFE_BINARY_CACHE", "0", 1), 0);
    assert_int_equal(answer_of(seven), 7);
}

static void a_damaged_or_rejected_entry_is_rebuilt(void **state) {
    (void)state;
    enum { CUT_SHORT, FLIPPED, REJECTED, DAMAGES };
    static struct entry entry, mended;
    make_entry(seven, &entry);
    for (int damage = 0; damage < DAMAGES; damage++) {
        read_only_entry(&entry);
        if (damage == CUT_SHORT) entry.bytes -= 100;
        if (damage == FLIPPED) entry.contents[entry.bytes - 100] ^= 1;
        write_bytes(entry.path, entry.contents, entry.bytes);
        if (damage == REJECTED) {
            memset(entry.contents + entry.header_bytes, '?', entry.bytes - entry.header_bytes);
            write_with_checksum(&entry);
        }
        assert_int_equal(answer_of(seven), 7);
        read_only_entry(&mended);
        assert_true(mended.bytes != entry.bytes || memcmp(mended.contents, entry.contents, entry.bytes) != 0);
        assert_memory_equal(mended.contents, &(uint32_t){(uint32_t)crc32_z(0, mended.contents + 4, mended.bytes - 4)},
                            4);
    }
}

static void an_unusable_folder_is_left_alone(void **state) {
    (void)state;
    write_text("ndlife", "a file");
    assert_int_equal(answer_of(seven), 7);
    assert_int_equal(remove("ndlife") || mkdir("ndlife", S_IRWXU) || mkdir(FOLDER, S_IRWXU) || chmod(FOLDER, 0777), 0);
    assert_int_equal(answer_of(seven), 7);
    assert_int_equal(count_entries(NULL), 0);
}

static void the_least_recently_used_entries_go(void **state) {
    (void)state;
    assert_int_equal(mkdir("ndlife", S_IRWXU) || mkdir(FOLDER, S_IRWXU), 0);
    for (int i = 0; i < 260; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, FOLDER "/old-%d", i);
        write_text(path, "");
        assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_sec = i}, {.tv_sec = i}}, 0), 0);
    }
    assert_int_equal(answer_of(seven), 7);
    assert_int_equal(count_entries(NULL), 256);
    assert_int_not_equal(access(FOLDER "/old-4", F_OK), 0);
    assert_int_equal(access(FOLDER "/old-5", F_OK), 0);
}

#define IN_A_NEW_CACHE(test) cmocka_unit_test_setup_teardown(test, enter_cache, scratch_leave)

int main(void) {
    if (setenv("OCL_ICD_VENDORS", "pocl.icd", 1) || setenv("POCL_CACHE_DIR", BUILD_DIR "/pocl-cache", 1) ||
        unsetenv("POCL_KERNEL_CACHE") || unsetenv("NDLIFE_DEVICE"))
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        IN_A_NEW_CACHE(a_sound_entry_is_used),
        IN_A_NEW_CACHE(a_damaged_or_rejected_entry_is_rebuilt),
        IN_A_NEW_CACHE(an_unusable_folder_is_left_alone),
        IN_A_NEW_CACHE(the_least_recently_used_entries_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
