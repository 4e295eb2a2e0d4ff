#include "io/temporary.h"

#include "io/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

/* The names are .ndlife-HOST-PID-N.tmp, its followers .ndlife-HOST-PID-N+K.tmp, and .ndlife-NAME.lock. HOST and NAME
 * are checksums, so that they have a fixed length. */
#define PREFIX ".ndlife-"
#define TEMPORARY_SUFFIX ".tmp"
#define LOCK_SUFFIX ".lock"

enum { MOST_NAME_ATTEMPTS = 1000000, SECONDS_A_DAY = 24 * 60 * 60 };
enum { OPEN_FLAGS = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY };

struct file_name {
    char text[NAME_MAX + 1];
};

static struct file_name host_prefix(void) {
    struct utsname host = {0};
    uname(&host);
    struct file_name prefix;
    snprintf(prefix.text, sizeof prefix.text, PREFIX "%08lx-",
             crc32(0, (const Bytef *)host.nodename, (uInt)strlen(host.nodename)));
    return prefix;
}

static bool is_file_at(int fd, const char *path) {
    struct stat opened, named;
    return !fstat(fd, &opened) && !lstat(path, &named) && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

enum claim { CLAIMED, TAKEN, NO_LOCKS };

/* A lock counts only if the file still has its name, since another process may have removed it since it was opened. */
static enum claim claim(int fd, const char *path) {
    if (flock(fd, LOCK_EX | LOCK_NB)) return errno == EWOULDBLOCK ? TAKEN : NO_LOCKS;
    return is_file_at(fd, path) ? CLAIMED : TAKEN;
}

/* NFS locks only a file that is open for writing. Elsewhere reading is enough, and may be all that is allowed. */
static int open_to_lock(const char *path, int flags) {
    int fd = open(path, O_RDWR | OPEN_FLAGS | flags, 0666);
    return fd < 0 && errno == EACCES ? open(path, O_RDONLY | OPEN_FLAGS) : fd;
}

/* ---- Temporaries ---- */

static bool is_in_folder_of(const char *path, const char *other) {
    size_t folder = (size_t)(path_base(path) - path);
    return path_base(other) == other + folder && !strncmp(path, other, folder);
}

static struct file_name next_name(struct temporary *temporary, const char *leader) {
    struct file_name name;
    unsigned number = temporary->names_tried++;
    if (leader)
        snprintf(name.text, sizeof name.text, "%.*s+%u" TEMPORARY_SUFFIX,
                 (int)(strlen(path_base(leader)) - strlen(TEMPORARY_SUFFIX)), path_base(leader), number);
    else
        snprintf(name.text, sizeof name.text, "%.32s%ld-%u" TEMPORARY_SUFFIX, host_prefix().text, (long)getpid(),
                 number);
    return name;
}

int temporary_create(struct temporary *temporary, const char *target, mode_t mode, const char *leader) {
    if (leader && !is_in_folder_of(leader, target)) leader = NULL;
    for (unsigned attempt = 0; attempt < MOST_NAME_ATTEMPTS; attempt++) {
        char path[PATH_MAX];
        if (!path_beside(path, target, next_name(temporary, leader).text)) return -1;
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd < 0 && errno == EEXIST) continue;
        if (fd < 0) return -1;
        if (!leader && claim(fd, path) == TAKEN) {
            close(fd);
            continue;
        }
        /* The writer closes its descriptor to learn of late errors, and the lock must last until the rename. */
        temporary->lock = leader ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0);
        stpcpy(temporary->path, path);
        if (leader || temporary->lock >= 0) return fd;
        close(fd);
        temporary_remove(temporary);
        errno = EMFILE;
        return -1;
    }
    return -1;
}

void temporary_forget(struct temporary *temporary) {
    if (temporary->path[0] && temporary->lock >= 0) close(temporary->lock);
    temporary->path[0] = '\0';
}

void temporary_remove(struct temporary *temporary) {
    if (temporary->path[0] && (temporary->lock < 0 || is_file_at(temporary->lock, temporary->path)))
        unlink(temporary->path);
    temporary_forget(temporary);
}

/* ---- Lock files ---- */

static bool lock_path(char path[PATH_MAX], const char *target) {
    const Bytef *base = (const Bytef *)path_base(target);
    uInt length = (uInt)strlen(path_base(target));
    struct file_name name;
    snprintf(name.text, sizeof name.text, PREFIX "%08lx%08lx" LOCK_SUFFIX, crc32(0, base, length),
             adler32(1, base, length));
    return path_beside(path, target, name.text);
}

/* Retries briefly, since the holder may be exiting, or only testing for leftovers. */
bool temporary_lock(struct temporary *lock, const char *target) {
    enum { ATTEMPTS = 25, PAUSE_MICROSECONDS = 10000 };
    char path[PATH_MAX];
    if (!lock_path(path, target)) return false;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        lock->lock = open_to_lock(path, O_CREAT);
        if (lock->lock < 0) return false;
        enum claim result = claim(lock->lock, path);
        if (result != TAKEN) {
            stpcpy(lock->path, path);
            return result == CLAIMED;
        }
        close(lock->lock);
        usleep(PAUSE_MICROSECONDS);
    }
    errno = EWOULDBLOCK;
    return false;
}

bool temporary_is_locked(const char *target) {
    char path[PATH_MAX];
    if (!lock_path(path, target) || access(path, F_OK)) return false;
    struct temporary lock = {0};
    bool is_locked = !temporary_lock(&lock, target) && errno == EWOULDBLOCK;
    temporary_remove(&lock);
    return is_locked;
}

/* ---- Leftovers ---- */

/* Removes the file if no process holds the lock on its leader, which may be the file itself. */
static void remove_if_unlocked(const char *path, const char *leader) {
    int fd = open_to_lock(leader, 0);
    if (fd < 0 ? errno == ENOENT && path != leader : claim(fd, leader) == CLAIMED) unlink(path);
    if (fd >= 0) close(fd);
}

static void remove_temporary_if_dead(const char *path, const char *own_prefix) {
    const char *name = path_base(path), *plus = strchr(name, '+');
    struct stat file;
    if (lstat(path, &file) || !S_ISREG(file.st_mode)) return;
    /* Some network file systems keep each host's locks to itself. */
    bool is_from_this_host = !strncmp(name, own_prefix, strlen(own_prefix));
    if (!is_from_this_host && time(NULL) - file.st_mtime < SECONDS_A_DAY) return;
    char leader[PATH_MAX];
    if (plus) stpcpy(mempcpy(leader, path, (size_t)(plus - path)), TEMPORARY_SUFFIX);
    remove_if_unlocked(path, plus ? leader : path);
}

void temporary_remove_leftovers(const char *target) {
    char path[PATH_MAX];
    DIR *folder = path_beside(path, target, ".") ? opendir(path) : NULL;
    if (!folder) return;
    struct file_name own_prefix = host_prefix();
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (strncmp(name, PREFIX, strlen(PREFIX)) != 0 || !path_beside(path, target, name)) continue;
        if (!fnmatch(PREFIX "[0-9a-f]*-*[0-9]" TEMPORARY_SUFFIX, name, 0))
            remove_temporary_if_dead(path, own_prefix.text);
        else if (!fnmatch(PREFIX "????????????????" LOCK_SUFFIX, name, 0))
            remove_if_unlocked(path, path);
    }
    closedir(folder);
}
