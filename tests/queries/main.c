/* The program asks the library only for what it will print. */
#include "support/shell.h"

#define RUN "'" LOGGED_PROGRAM "' run data/glider.txt -g 4 -e cpu "
/* Prints the names of the queries that the run made, in alphabetical order. */
#define QUERIES_OF(options) ": > queries; " RUN options " > result && sort queries | xargs"

static void each_field_makes_only_its_own_query(void **state) {
    (void)state;
    assert_prints(QUERIES_OF("--print population") " && cat result", "population\n5\n");
    assert_prints(QUERIES_OF("--print min") " && cat result", "bounds\n[1, 1]\n");
    assert_prints(QUERIES_OF("--print max") " && cat result", "bounds\n[3, 3]\n");
    assert_prints(QUERIES_OF("--print digest") " && grep -cx '[0-9a-f]\\{16\\}' result", "digest\n1\n");
    assert_prints(": > queries; for f in dims rule generation engine device device_type seconds setup_seconds profile; "
                  "do " RUN "--print $f > result || exit; done; cat queries",
                  "");
    assert_prints(QUERIES_OF("--json"), "bounds digest population\n");
    assert_prints(QUERIES_OF(""), "bounds digest population\n");
}

static void a_trace_makes_only_the_queries_for_its_rows(void **state) {
    (void)state;
    assert_prints(QUERIES_OF("--print dims --every 4 --trace a.svg"), "population population\n");
    assert_prints(QUERIES_OF("--print dims --every 4 --trace a.csv"), "bounds bounds population population\n");
}

static void a_failed_query_commits_no_output(void **state) {
    (void)state;
    write_text("a.txt", "old");
    shell_run("FAILING_QUERY=population " RUN "--print population -o a.txt", 1);
    shell_run("FAILING_QUERY=bounds " RUN "--print max -o a.txt", 1);
    shell_run("FAILING_QUERY=digest " RUN "--json -o a.txt", 1);
    assert_string_equal(text_of("a.txt"), "old");
    assert_prints("FAILING_QUERY=digest " RUN "--print population -o a.txt && ! grep old a.txt", "5\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(each_field_makes_only_its_own_query),
        cli_test(a_trace_makes_only_the_queries_for_its_rows),
        cli_test(a_failed_query_commits_no_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
