/* An entry is a file named after a hash of its key. It holds a CRC-32 of the rest, the key with its final null, and the
 * binary. Entries are written under another name and renamed, so processes need no lock. */
#include "opencl/binary_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MOST_ENTRIES = 256, MOST_ENTRY_BYTES = 64 << 20, CHECKSUM_BYTES = sizeof(uint32_t) };

/* POCL compiles every kernel a second time to hand over a binary. That takes about a second in the CPU shape and 16 in
 * the GPU shape, and saves only a tenth of a second a run over POCL's own cache. */
static bool saving_is_costly(const struct device *device) {
    const char *own_cache = getenv("POCL_KERNEL_CACHE");
    return device->driver->candidate.is_pocl && (!own_cache || *own_cache == '1');
}

static bool is_wanted(const struct device *device) {
    const char *setting = getenv("NDLIFE_BINARY_CACHE");
    if ((setting && !strcmp(setting, "0")) || device->is_simulator) return false;
    return !(saving_is_costly(device) && device->gpu_shape);
}

static bool make_folder(char path[PATH_MAX], size_t spare_bytes) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool has_caches = caches && *caches == '/';
    if (!has_caches && !(home && *home)) return false;
    int length =
        snprintf(path, PATH_MAX, "%s%s/ndlife/programs", has_caches ? caches : home, has_caches ? "" : "/.cache");
    if ((size_t)length + spare_bytes >= PATH_MAX) return false;
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
    }
    (void)mkdir(path, S_IRWXU);
    return folder_is_private(path);
}

static char *make_key(const struct device *device, const char *options, const char *const *parts, size_t count) {
    /* Drivers add these to the options. */
    static const char *const variables[] = {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                            "AMD_OCL_BUILD_OPTIONS_APPEND"};
    const struct candidate *candidate = &device->driver->candidate;
    char *key = NULL;
    size_t bytes;
    FILE *text = open_memstream(&key, &bytes);
    if (!text) return NULL;
    (void)fprintf(text, "%s\n%s\n%s\n%s\n%s\n%s\n", candidate->platform_name, candidate->platform_version,
                  candidate->name, candidate->version, candidate->driver_version, options);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        (void)fprintf(text, "%s\n", value ? value : "");
    }
    for (size_t i = 0; i < count; i++) (void)fputs(parts[i], text);
    bool has_failed = ferror(text);
    if (!fclose(text) && !has_failed) return key;
    free(key);
    return NULL;
}

struct cache_entry cache_entry_for(const struct device *device, const char *options, const char *const *parts,
                                   size_t count) {
    enum { NAME_BYTES = sizeof "/0123456789abcdef" };
    struct cache_entry entry = {0};
    if (!is_wanted(device) || !make_folder(entry.path, NAME_BYTES)) return entry;
    entry.key = make_key(device, options, parts, count);
    if (!entry.key) return entry;
    const Bytef *key = (const Bytef *)entry.key;
    (void)snprintf(entry.path + strlen(entry.path), NAME_BYTES, "/%08x%08x",
                   (unsigned)crc32_z(0, key, strlen(entry.key)), (unsigned)adler32_z(1, key, strlen(entry.key)));
    return entry;
}

void cache_entry_free(struct cache_entry *entry) {
    free(entry->key);
    entry->key = NULL;
}

static size_t header_bytes(const struct cache_entry *entry) {
    return CHECKSUM_BYTES + strlen(entry->key) + 1;
}

static uint32_t checksum_of(const unsigned char *contents, size_t bytes) {
    return (uint32_t)crc32_z(0, contents + CHECKSUM_BYTES, bytes - CHECKSUM_BYTES);
}

/* Null unless the entry is intact. Reading it counts as a use. */
static unsigned char *read_entry(const struct cache_entry *entry, size_t *bytes) {
    int file = open(entry->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return NULL;
    struct stat status;
    *bytes = fstat(file, &status) ? 0 : (size_t)status.st_size;
    unsigned char *contents = *bytes > header_bytes(entry) && *bytes <= MOST_ENTRY_BYTES ? malloc(*bytes) : NULL;
    bool is_sound = contents && read(file, contents, *bytes) == (ssize_t)*bytes &&
                    !memcmp(contents, &(uint32_t){checksum_of(contents, *bytes)}, CHECKSUM_BYTES) &&
                    !memcmp(contents + CHECKSUM_BYTES, entry->key, strlen(entry->key) + 1);
    (void)futimens(file, NULL);
    (void)close(file);
    if (is_sound) return contents;
    free(contents);
    return NULL;
}

cl_program cache_entry_load(const struct device *device, const struct cache_entry *entry) {
    size_t bytes;
    unsigned char *contents = entry->key ? read_entry(entry, &bytes) : NULL;
    if (!contents) return NULL;
    const unsigned char *binary = contents + header_bytes(entry);
    bytes -= header_bytes(entry);
    cl_int result;
    cl_program program =
        clCreateProgramWithBinary(device->driver->context, 1, &device->driver->id, &bytes, &binary, NULL, &result);
    free(contents);
    return result ? NULL : program;
}

/* Removes the least recently used file, if the folder holds too many, and says whether it did. */
static bool evict_one(DIR *folder) {
    char oldest[NAME_MAX + 1] = "";
    time_t oldest_time = 0;
    size_t count = 0;
    rewinddir(folder);
    for (const struct dirent *file; (file = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) || !S_ISREG(status.st_mode)) continue;
        if (count++ && status.st_mtime >= oldest_time) continue;
        oldest_time = status.st_mtime;
        (void)snprintf(oldest, sizeof oldest, "%s", file->d_name);
    }
    return count > MOST_ENTRIES && !unlinkat(dirfd(folder), oldest, 0);
}

/* A temporary file that a killed process leaves is evicted in its turn. */
static void write_entry(const struct cache_entry *entry, const void *contents, size_t bytes) {
    char path[PATH_MAX + 8];
    (void)snprintf(path, sizeof path, "%s.XXXXXX", entry->path);
    int file = mkstemp(path);
    if (file < 0) return;
    bool is_written = write(file, contents, bytes) == (ssize_t)bytes;
    if (close(file) || !is_written || rename(path, entry->path)) (void)unlink(path);

    *strrchr(path, '/') = '\0';
    DIR *folder = opendir(path);
    if (!folder) return;
    while (evict_one(folder)) {
    }
    (void)closedir(folder);
}

void cache_entry_save(const struct device *device, const struct cache_entry *entry, cl_program program) {
    if (!entry->key) return;
    /* An empty entry puts off a costly save until the program is built a second time. */
    if (saving_is_costly(device) && access(entry->path, W_OK)) {
        write_entry(entry, "", 0);
        return;
    }
    size_t bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) || !bytes) return;
    bytes += header_bytes(entry);
    unsigned char *contents = bytes <= MOST_ENTRY_BYTES ? malloc(bytes) : NULL;
    if (!contents) return;
    unsigned char *binary = contents + header_bytes(entry);
    if (!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL)) {
        memcpy(contents + CHECKSUM_BYTES, entry->key, strlen(entry->key) + 1);
        memcpy(contents, &(uint32_t){checksum_of(contents, bytes)}, CHECKSUM_BYTES);
        write_entry(entry, contents, bytes);
    }
    free(contents);
}
