/* ndlife search and ndlife survey: merging, checkpoints, saved searches, sheets, and lists of rules. */
#include "analysis/results/seed_set.h"
#include "base/memory.h"
#include "support/image.h"
#include "support/shell.h"
#include "util/label.h"

#define LIFE "ndlife search --soup 8x8 "
#define SAMPLE "'" SOURCE_DIR "/tests/data/version-1-search.json'"

static void seed_sets_agree_with_a_bitmap(void **state) {
    struct seed_set set = {0};
    const uint64_t base = UINT64_MAX - 63;
    uint64_t held = 0;
    for (uint64_t turn = 0; turn < 200; turn++) {
        uint64_t low = turn * 37 % 64, high = MIN(63, low + turn % 3), first = low;
        while (first <= high && held >> first & 1) first++;
        struct seed_range gap;
        assert_int_equal(seed_set_gap(&set, (struct seed_range){base + low, base + high}, &gap), first <= high);
        if (first > high) continue;
        uint64_t last = first;
        while (last < high && !(held >> (last + 1) & 1)) last++;
        assert_true(gap.first == base + first && gap.last == base + last);
        assert_int_equal(seed_set_reserve(*state, &set, 1), NDLIFE_OK);
        seed_set_add(&set, gap);
        for (; first <= last; first++) held |= UINT64_C(1) << first;
        assert_int_equal(set.count, __builtin_popcountll(held & ~(held << 1)));
    }
    assert_true(set.count == 1 && set.ranges[0].first == base && set.ranges[0].last == UINT64_MAX);
    memory_free(*state, set.ranges);
}

static void a_merge_is_the_search_of_the_union(void **state) {
    (void)state;
    shell_run(LIFE "--seeds 1:60 --json > whole.json && " LIFE "--seeds 41:60 -o c.json.gz && " LIFE
                   "--seeds 1:9 --threads 1 --json > a.json && " LIFE "--seeds 10:40 -o b.json",
              0);
    assert_prints("ndlife search --merge c.json.gz a.json -o ac.json --print seeds", "[[1, 9], [41, 60]]\n");
    shell_run("ndlife search --merge ac.json - --json < b.json | cmp - whole.json", 0);
    shell_run("ndlife search --merge ac.json b.json -o - | cmp - whole.json", 0);
    assert_complains("ndlife search --merge b.json -o - --csv", 2, "-o - prints the JSON");
    shell_run(LIFE "--seeds 1:60 -e fold --json | cmp - whole.json", 0);
    assert_holds("err", "'-e fold' means only '-e cpu'");
    assert_complains("ndlife search --merge b.json whole.json", 2, "10:40 would be counted twice");
    static const char *const changes[][2] = {
        {"-r B36/S23", "rule: B3/S23 and B36/S23"},   {"--soup 8x9", "soup size: 8x8 and 8x9"},
        {"--density 0.3", "density: 0.5 and 0.3"},    {"--symmetry C2_4", "symmetry"},
        {"--max-generations 999", "max-generations"}, {"--max-population 999", "max-population"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        write_text("change", changes[i][0]);
        assert_complains(LIFE "--seeds 99 $(cat change) --json | ndlife search --merge a.json -", 2, changes[i][1]);
    }
    assert_prints(LIFE "--seeds 18446744073709551614:18446744073709551615 --json | ndlife search --merge a.json - "
                       "--print seeds",
                  "[[1, 9], [18446744073709551614, 18446744073709551615]]\n");
}

static void saved_searches_keep_opening_and_bad_ones_are_named(void **state) {
    (void)state;
    shell_run("ndlife search --merge " SAMPLE " --json | cmp - " SAMPLE, 0);
    shell_run("sed 's/, \"/,\\r\\n \"/g' " SAMPLE " | iconv -t UTF-16 | ndlife search --merge - --json | cmp - " SAMPLE,
              0);
    static const char *const edits[][2] = {{"s/\"version\": 1/\"version\": 2/", "version 2"},
                                           {"s/\"soups\": 20,/\"soups\": 21,/", "states 21 soups"},
                                           {"s/\"count\": /&-/", "\"count\" must be a whole number"},
                                           {"s/xs4_33/=1+1/", "not an object's code"},
                                           {"s/xp2_7/xs4_33/", "listed twice"},
                                           {"s/\"dims\"/\"axes\"/", "\"dims\" is missing"},
                                           {"s/}]}$//", "cut short"},
                                           {"p", "more follows"},
                                           {"s/^/rule /", "not a saved search"}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        write_text("edit", edits[i][0]);
        assert_complains("sed -f edit " SAMPLE " | ndlife search --merge -", 2, edits[i][1]);
    }
}

static void an_interrupted_search_resumes(void **state) {
    (void)state;
    shell_run(LIFE "--seeds 1:1e12 --threads 1 --checkpoint a.json --checkpoint-every 0.01 & "
                   "while [ ! -f a.json ] || grep -q '\"seeds\": \\[\\]' a.json; do sleep 0.02; done; kill $!; wait $!",
              143);
    assert_holds("err", "--resume");
    assert_complains(LIFE "--seeds 1:1e12 --checkpoint a.json", 2, "already exists");
    assert_complains(LIFE "--seeds 2:1e12 --checkpoint a.json --resume", 2, "beyond the 2:");
    assert_complains(LIFE "--seeds 1:1e12 --density 0.4 --checkpoint a.json --resume", 2, "differ in density");
    shell_run("n=$(($(ndlife search --merge a.json --print soups) + 50)); " LIFE
              "--seeds 1:$n --checkpoint a.json --resume && " LIFE "--seeds 1:$n --json | cmp - a.json",
              0);
}

static void a_result_outlasts_a_failed_output(void **state) {
    (void)state;
    assert_complains(LIFE "--seeds 1:1e12 -o missing/a.json", 1, "missing/a.json");
    assert_complains(LIFE "--seeds 1:1e12 -o a.rle", 2, "a search writes .json");
    assert_complains(LIFE "--seeds 9:1", 2, "not above the last");
    assert_complains(LIFE "--seeds 1:1e12 --csv --json", 2, "not both");
    assert_complains(LIFE "--seeds 1:1e12 --input-format rle", 2, "does not take --input-format");
    assert_prints("for c in search survey census; do ndlife $c --help | grep -q input-format && echo $c; done",
                  "census\n");
    shell_run("ln -s /dev/full full.json; " LIFE "--seeds 1:5 -o full.json", 1);
    assert_prints("ndlife search --merge ndlife-rescue-search.json --print soups", "5\n");
}

static void a_symmetric_soup_can_be_run_alone(void **state) {
    (void)state;
    shell_run("s='ndlife info --soup 5x4x6 --seed 3 --symmetry mirror-x --format txt'; $s -o a.txt && "
              "ndlife info --place a.txt@4,0,0:-x,y,z a.txt --print population > both && "
              "$s --print population | cmp - both",
              0);
}

static void a_sheet_has_a_card_for_each_object(void **state) {
    (void)state;
    /* The first is the one spaceship, although blocks are commoner. */
    shell_run("ndlife search --merge " SAMPLE " -o a.png --bare --size 176", 0);
    struct image image = {0};
    image_of_png(&image, "a.png");
    assert_shows(&image, coloured_patch(&image), "###/..#/.#.");
    shell_run("ndlife search --merge " SAMPLE " -o a.png", 0);
    image_of_png(&image, "a.png");
    assert_true(coloured_patch(&image).width > image.width / 2);
    image_free(&image);
    assert_complains("ndlife search --merge " SAMPLE " -o a.png --size 100 >/dev/null", 2, "no room");
}

static void a_survey_gives_verdicts_and_spaceships(void **state) {
    (void)state;
    write_text("rules", "B8/S\nLife\nB2/S\n");
    assert_prints("ndlife survey --rules rules --soup 12x12 --seeds 1:20 --csv | cut -d, -f1,2,5",
                  "rule,verdict,soups\nB8/S,dies,20\nB3/S23,settles,20\nB2/S,explodes,16\n");
    write_text("rules", "Life\nB3/S23:K9*,9\n");
    assert_complains("ndlife survey --rules rules --soup 8x8 --seeds 1:1e15", 2, "cannot survey B3/S23:K9*,9");
    shell_run("ndlife survey -r Life --soup 12x12 --seeds 1:20 --json", 0);
    assert_holds("out", "\"spaceships\": [\"xq4_153\"");
    assert_prints("ndlife survey -r B2/S:T32 --soup 32x32 --seeds 1:4 --max-generations 20 --csv | cut -d, "
                  "-f3 | tail -1",
                  "chaotic\n");
}

/* Each file states its speed, its period and the search that found it. */
static void the_gallery_is_found_again_and_confirmed(void **state) {
    (void)state;
    assert_prints("n=0; for f in data/ship-*.txt; do "
                  "code=$(ndlife census $f --csv | tail -1 | cut -d, -f1); "
                  "$(sed -n 's/^# Found by: //p' $f) --csv | grep -q \"^$code,\" || exit 1; "
                  "i=\"ndlife identify $f -e cpu-hash --print\"; "
                  "grep -q \"^# A spaceship: $($i speed), period $($i period)[.]\" $f || exit 1; "
                  "n=$((n + 1)); done; echo $n",
                  "7\n");
}

static ndlife_status keep_rule(void *rules, const char *rule) {
    label_add(rules, "%s|", rule);
    return NDLIFE_OK;
}

static ndlife_status count_rule(void *count, const char *rule) {
    (void)rule;
    ++*(size_t *)count;
    return NDLIFE_OK;
}

static void rules_are_read_as_people_type_them(void **state) {
    static const char *const lists[] = {
        "4555\nB12/S11,15\nClouds",
        "\xef\xbb\xbfRules to try\r\n\r\n# a comment\r\n 4555 \r\nB12/S11,15 # 4D\r\nClouds (smooth)\r\n",
        "4555, B12/S11,15, Clouds\n",
        "4555 B12/S11,15\tClouds\n",
        "[\"4555\", \"B12/S11,15\", \"Clouds\"]\n",
        "1. 4555 - by Bays\n2) lifted: B12/S11,15\n- Clouds\n",
        "rule\n4555,,\n\"B12/S11,15\",,\n,,\nClouds,,\n",
        "n,Rule,note\n1,4555,\"a, b\"\n2,\"B12/S11,15\",\n3,Clouds,445\n",
        "rule;note\n4555;a\nB12/S11,15;b\nClouds;\n",
        "| name | rule |\n| --- | --- |\n| a | `4555` |\n| b | B12/S11,15 |\n| c | Clouds |\n"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        struct label rules = {""};
        write_text("rules", lists[i]);
        assert_int_equal(ndlife_read_rules(*state, "rules", 3, keep_rule, &rules), NDLIFE_OK);
        assert_string_equal(rules.text, "4555|B12/S11,15|Clouds|");
    }
    struct label whole_counts = {""};
    write_text("rules", "B8/S12,\n\"B8/S23,\", B3/S23, B5/S45,\n");
    assert_int_equal(ndlife_read_rules(*state, "rules", 3, keep_rule, &whole_counts), NDLIFE_OK);
    assert_string_equal(whole_counts.text, "B8/S12,|B8/S23,|B3/S23|B5/S45|");
    static const char *const faults[][2] = {{"4555\nB5/S4,99\n", "rules:2: "},    {"B03/S23\n4555\n", "B0"},
                                            {"4555\nClodus\n", "rules:2: "},      {"B3/S23,\n", "the comma after"},
                                            {"rule,n\nB12/S11,15,3\n", "quotes"}, {"# none\n", "no rules"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_text("rules", faults[i][0]);
        assert_int_equal(ndlife_read_rules(*state, "rules", 3, count_rule, &(size_t){0}), NDLIFE_BAD_INPUT);
        assert_non_null(strstr(ndlife_message(*state), faults[i][1]));
    }
}

static void families_hold_every_member(void **state) {
    struct label rules = {""};
    assert_int_equal(ndlife_list_family(*state, "intervals:B34/S2,5/3", 2, keep_rule, &rules), NDLIFE_BAD_INPUT);
    assert_int_equal(ndlife_list_family(*state, "intervals:B34/S25/3", 2, keep_rule, &rules), NDLIFE_OK);
    assert_int_equal(ndlife_list_family(*state, "subsets:B3/S24", 2, keep_rule, &rules), NDLIFE_OK);
    assert_string_equal(rules.text, "B3/S2/3|B3/S5/3|B34/S2/3|B34/S5/3|B4/S2/3|B4/S5/3|"
                                    "B/S|B/S2|B/S4|B/S24|B3/S|B3/S2|B3/S4|B3/S24|");
    size_t count = 0;
    assert_int_equal(ndlife_list_family(*state, "bays", 3, count_rule, &count), NDLIFE_OK);
    assert_int_equal(count, 55 * 45);
    assert_int_equal(ndlife_list_family(*state, "subsets:B1-26/S0-26", 3, count_rule, &count), NDLIFE_BAD_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(seed_sets_agree_with_a_bitmap),
        cli_test(a_merge_is_the_search_of_the_union),
        cli_test(saved_searches_keep_opening_and_bad_ones_are_named),
        cli_test(an_interrupted_search_resumes),
        cli_test(a_result_outlasts_a_failed_output),
        cli_test(a_symmetric_soup_can_be_run_alone),
        cli_test(a_sheet_has_a_card_for_each_object),
        cli_test(a_survey_gives_verdicts_and_spaceships),
        cli_test(the_gallery_is_found_again_and_confirmed),
        scratch_test(rules_are_read_as_people_type_them),
        scratch_test(families_hold_every_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
