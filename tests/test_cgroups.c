/* The limits of control groups, read from made-up trees. */
#include "base/cgroup.h"
#include "support/shell.h"

#define V2 "sys/fs/cgroup/"
#define V1_MEMORY "sys/fs/cgroup/memory/"
#define V1_CPU "sys/fs/cgroup/cpu/"

static void join(const char *groups) {
    shell_run("mkdir -p proc/self " V2 "a/b:c " V1_MEMORY "a/b " V1_CPU "a/b", 0);
    write_text("proc/self/cgroup", groups);
}

static void assert_unlimited(void) {
    assert_int_equal(cgroup_free_memory("."), UINT64_MAX);
    assert_int_equal(cgroup_cpus("."), UINT64_MAX);
}

static void each_way_to_say_no_limit_is_understood(void **state) {
    (void)state;
    assert_unlimited();
    join("nonsense\n\n1:\n4:memory:/a\n3:cpu:/a\n0::/a\n");
    assert_unlimited();
    write_text(V2 "a/memory.max", "max\n");
    write_text(V2 "a/memory.high", "max\n");
    write_text(V2 "a/memory.current", "5000\n");
    write_text(V2 "a/cpu.max", "max 100000\n");
    write_text(V1_MEMORY "a/memory.limit_in_bytes", "9223372036854771712\n");
    write_text(V1_CPU "a/cpu.cfs_quota_us", "-1\n");
    write_text(V1_CPU "a/cpu.cfs_period_us", "100000\n");
    assert_unlimited();
}

static void page_cache_counts_as_free(void **state) {
    (void)state;
    join("0::/a\n");
    write_text(V2 "a/memory.max", "8000000000\n");
    write_text(V2 "a/memory.current", "7999000000\n");
    write_text(V2 "a/memory.stat", "anon 90000000\nfile 7909000000\nshmem 9000000\ninactive_file 9000000\n"
                                   "active_file 7891000000\n");
    assert_int_equal(cgroup_free_memory("."), 7901000000);
    write_text(V2 "a/memory.current", "7000000000\n"); /* the two files are not read at one instant */
    assert_int_equal(cgroup_free_memory("."), 8000000000);

    join("4:memory:/a\n0::/\n");
    write_text(V1_MEMORY "a/memory.limit_in_bytes", "8000\n");
    write_text(V1_MEMORY "a/memory.usage_in_bytes", "7990\n");
    write_text(V1_MEMORY "a/memory.stat",
               "inactive_file 1\nactive_file 2\ntotal_inactive_file 10\ntotal_active_file 7000\n");
    assert_int_equal(cgroup_free_memory("."), 7020);
}

static void the_tightest_memory_limit_of_any_ancestor_counts(void **state) {
    (void)state;
    join("0::/a/b:c\n");
    write_text(V2 "a/b:c/memory.max", "9000\n");
    write_text(V2 "a/b:c/memory.current", "1000\n");
    assert_int_equal(cgroup_free_memory("."), 8000);
    write_text(V2 "a/b:c/memory.high", "7000\n");
    assert_int_equal(cgroup_free_memory("."), 6000);
    write_text(V2 "a/memory.high", "20000\n");
    write_text(V2 "a/memory.current", "15000\n");
    assert_int_equal(cgroup_free_memory("."), 5000);
    write_text(V2 "memory.max", "4000\n");
    assert_int_equal(cgroup_free_memory("."), 4000);
    write_text(V2 "a/memory.current", "20001\n");
    assert_int_equal(cgroup_free_memory("."), 0);
}

static void a_container_sees_its_group_at_the_top(void **state) {
    (void)state;
    join("5:hugetlb,memory:/docker/1234\n");
    write_text(V1_MEMORY "memory.limit_in_bytes", "9000\n");
    write_text(V1_MEMORY "memory.usage_in_bytes", "1000\n");
    assert_int_equal(cgroup_free_memory("."), 8000);
    write_text(V1_MEMORY "memory.stat", "hierarchical_memory_limit 3000\n");
    assert_int_equal(cgroup_free_memory("."), 2000);
}

static void the_tightest_cpu_quota_is_rounded_up(void **state) {
    (void)state;
    join("0::/a/b:c\n");
    write_text(V2 "a/b:c/cpu.max", "400000 50000\n");
    assert_int_equal(cgroup_cpus("."), 8);
    write_text(V2 "a/cpu.max", "250000 100000\n");
    assert_int_equal(cgroup_cpus("."), 3);
    write_text(V2 "cpu.max", "1000 100000\n");
    assert_int_equal(cgroup_cpus("."), 1);

    join("3:cpuset:/a/b\n2:cpuacct,cpu:/a\n");
    write_text(V1_CPU "a/b/cpu.cfs_quota_us", "100000\n");
    write_text(V1_CPU "a/b/cpu.cfs_period_us", "100000\n");
    write_text(V1_CPU "a/cpu.cfs_quota_us", "600000\n");
    write_text(V1_CPU "a/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cgroup_cpus("."), 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(each_way_to_say_no_limit_is_understood),
        cli_test(page_cache_counts_as_free),
        cli_test(the_tightest_memory_limit_of_any_ancestor_counts),
        cli_test(a_container_sees_its_group_at_the_top),
        cli_test(the_tightest_cpu_quota_is_rounded_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
