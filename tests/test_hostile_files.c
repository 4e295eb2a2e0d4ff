/* Small files that claim the earth, and lines that never end, given to the program under a limit on its memory. */
#include "base/context.h"
#include "support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* ASan reserves terabytes of address space. */
#ifdef __SANITIZE_ADDRESS__
#define LIMITED_INFO BUILD_DIR "/ndlife info - --memory 200M"
#else
#define LIMITED_INFO "(ulimit -v 300000; " BUILD_DIR "/ndlife info -)"
#endif

/* Each level is four copies of the one below, so the population is 4^(top - 3). */
#define MACROCELL(top)                                                                                                 \
    "{ printf '[M2]\\n*$\\n'; for n in $(seq $((" #top " - 3))); do echo $((n + 3)) $n $n $n $n; done; }"
#define ENDLESS(opening, mark) "{ printf '" opening "'; tr '\\0' '" mark "' </dev/zero; }"

struct attempt {
    const char *writer, *words;
};

static void assert_all_refused(const struct attempt *attempts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char command[2048];
        snprintf(command, sizeof command, "%s 2>/dev/null | " LIMITED_INFO " >said 2>&1", attempts[i].writer);
        int status = system(command); /* NOLINT(cert-env33-c): the shell sets the limit */
        const char *said = text_of("said");
        if (!WIFEXITED(status) || WEXITSTATUS(status) != 2 || !strstr(said, attempts[i].words))
            fail_msg("%s: wait status %#x, and %s", command, status, said);
        assert_string_equal(strchr(said, '\n'), "\n");
    }
}

static void huge_claims_are_refused(void **state) {
    (void)state;
    static const struct attempt attempts[] = {
        {"echo '1000000000000000000o!'", "more than the memory can hold"},
        {"echo '1000000000000000000o!' | gzip", "more than the memory can hold"},
        {"printf '3D version=1\\nx=1 y=1 z=1 rule=3D5/6\\n1000000000000000000o!'", "more than the memory can hold"},
        {MACROCELL(33) " | sed '1a#R B3/S23:T9'", "has 1152921504606846976 live cells"},
        {MACROCELL(126) " | gzip", "beyond the signed 64-bit range"},
        {"printf \"\\223NUMPY\\1\\0\\104\\0{'descr':'|b1','fortran_order':True,'shape':(1000000000,1000000000)}\"",
         "of the 1000000000000000000 values"},
    };
    assert_all_refused(attempts, COUNT_OF(attempts));
}

static void endless_lines_are_refused(void **state) {
    (void)state;
    static const struct attempt attempts[] = {
        {"cat /dev/zero", "binary data"},
        {ENDLESS("", "7"), "the line is longer than 1048576"},
        {ENDLESS("", "7") " | gzip -1", "the line is longer than 1048576"},
        {ENDLESS("1 2\\n# ", "a"), "the line is longer than 16777216"},
        {ENDLESS("[M2]\\n", "."), "the line is longer than 1048576"},
        {ENDLESS("x = 1, y = 1\\n", "9"), "does not fit"},
        {ENDLESS("x = 1, y = 1\\no", " "), "the line is longer than 134217728"},
    };
    assert_all_refused(attempts, COUNT_OF(attempts));
}

/* POCL would abort the process. */
static void opencl_is_not_started_without_address_space(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
    assert_complains("ulimit -v 300000; ndlife run data/glider.txt -g 4 -e opencl", 1, "ulimit -v leaves");
    assert_prints("ulimit -v 300000; ndlife run data/glider.txt -g 4 --print population", "5\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(huge_claims_are_refused), scratch_test(endless_lines_are_refused),
                                       cli_test(opencl_is_not_started_without_address_space)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
