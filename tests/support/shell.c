#include "support/shell.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int shell_enter(void **state) {
    return setenv("PATH", BUILD_DIR ":/usr/bin:/bin", 1) || scratch_enter(state) || symlink(SOURCE_DIR "/data", "data");
}

pid_t shell_start(const char *command, int stream, int replacement) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child) return child;
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(creat("out", 0600), STDOUT_FILENO);
    dup2(creat("err", 0600), STDERR_FILENO);
    if (replacement >= 0) dup2(replacement, stream);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

void assert_exits(pid_t child, int expected) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected)
        fail_msg("wait status %#x, but expected exit %d; stderr: %s", status, expected, text_of("err"));
}

void shell_run(const char *command, int expected) {
    assert_exits(shell_start(command, 0, -1), expected);
}

void assert_holds(const char *path, const char *words) {
    if (!strstr(text_of(path), words)) fail_msg("%s lacks \"%s\": %s", path, words, text_of(path));
}

void assert_prints(const char *command, const char *expected) {
    shell_run(command, 0);
    assert_string_equal(text_of("out"), expected);
}

void assert_complains(const char *command, int status, const char *words) {
    shell_run(command, status);
    assert_holds("err", words);
    assert_string_equal(strchr(text_of("err"), '\n'), "\n");
    assert_string_equal(text_of("out"), "");
}
