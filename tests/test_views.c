/* The views that the browser's page is sent, and the .html files that record them. */
#include "rule/map.h"
#include "support/shell.h"
#include "support/twin.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MOST_VIEW_BYTES = 8000000, MOST_PAGE_BYTES = 20000000, MOST_DETAIL = 1 << 21, LEAST_DETAIL = 256 };
static const unsigned first_axes[] = {0, 1, 2, 3, 4};

/* The latest view. */
static struct {
    uint8_t packed[MOST_VIEW_BYTES], bytes[MOST_VIEW_BYTES];
    size_t packed_size, size;
    json_t *header, *layout;
} view;

static ndlife_status gather(void *user, const void *bytes, size_t size) {
    (void)user;
    assert_in_range(view.packed_size + size, 0, MOST_VIEW_BYTES);
    memcpy(view.packed + view.packed_size, bytes, size);
    view.packed_size += size;
    return NDLIFE_OK;
}

static void unpack(void) {
    uint8_t *end_of_line = memchr(view.packed, '\n', view.packed_size);
    assert_non_null(end_of_line);
    size_t line = (size_t)(end_of_line + 1 - view.packed);
    json_decref(view.header);
    view.header = json_loadb((char *)view.packed, line, 0, NULL);
    view.layout = json_object_get(view.header, "layout");
    assert_non_null(view.layout);
    z_stream stream = {.next_in = view.packed + line,
                       .avail_in = (uInt)(view.packed_size - line),
                       .next_out = view.bytes,
                       .avail_out = sizeof view.bytes};
    assert_int_equal(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
    if (!json_is_null(view.layout)) assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    assert_int_equal(stream.avail_in, 0);
    view.size = stream.total_out;
    inflateEnd(&stream);
}

static ndlife_status take_view(ndlife_world *world, const struct box *box, const unsigned *axes, unsigned count,
                               size_t detail) {
    view.packed_size = 0;
    TRY(ndlife_world_write_view(world, box->min, box->max, axes, count, detail, gather, NULL));
    unpack();
    return NDLIFE_OK;
}

static const char *text_in(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    assert_non_null(text);
    return text;
}

/* A negative number wraps round. */
static uint64_t number_in(const json_t *object, const char *name, unsigned axis) {
    const char *text = json_string_value(json_array_get(json_object_get(object, name), axis));
    assert_non_null(text);
    return strtoull(text, NULL, 10);
}

/* ---- Against the oracle ---- */

static void assert_bounds_match(const json_t *owner, const struct oracle *oracle) {
    const json_t *bounds = json_object_get(owner, "bounds");
    assert_int_equal(json_is_null(bounds), !oracle->count);
    struct box box = empty_box;
    box_extend(&box, oracle->dims, oracle->cells, oracle->count);
    for (unsigned axis = 0; axis < oracle->dims && oracle->count; axis++) {
        assert_int_equal(number_in(bounds, "min", axis), box.min[axis]);
        assert_int_equal(number_in(bounds, "max", axis), box.max[axis]);
    }
}

static void assert_cells_match(const struct oracle *oracle) {
    assert_string_equal(text_in(view.layout, "kind"), "cells");
    assert_memory_equal(view.bytes, oracle->states, oracle->count);
    const uint8_t *next = view.bytes + oracle->count;
    for (unsigned axis = 0; axis < oracle->dims && oracle->count; axis++) {
        uint64_t origin = number_in(json_object_get(view.layout, "bounds"), "min", axis);
        uint64_t width = number_in(view.layout, "widths", axis);
        uint8_t sums[8] = {0};
        for (size_t i = 0; i < oracle->count; i++) {
            uint64_t offset = 0;
            for (unsigned byte = 0; byte < width; byte++)
                offset |= (uint64_t)(sums[byte] += next[byte * oracle->count + i]) << 8 * byte;
            assert_int_equal(origin + offset, oracle->cells[i * oracle->dims + axis]);
        }
        next += width * oracle->count;
    }
    assert_int_equal(next - view.bytes, view.size);
}

static void assert_densities_match(const struct oracle *oracle, const unsigned *axes, unsigned count) {
    assert_string_equal(text_in(view.layout, "kind"), "density");
    uint64_t origin[ORACLE_MAX_DIMS], sides[ORACLE_MAX_DIMS], lengths[ORACLE_MAX_DIMS], bins = 1, peak = 0;
    for (unsigned axis = 0; axis < oracle->dims; axis++) {
        origin[axis] = number_in(view.layout, "origin", axis);
        sides[axis] = number_in(view.layout, "sides", axis);
        bins *= lengths[axis] = number_in(view.layout, "lengths", axis);
        bool is_shown = false;
        for (unsigned i = 0; i < count; i++) is_shown |= axes[i] == axis;
        assert_int_equal(sides[axis] != 0, is_shown);
    }
    assert_int_equal(view.size, bins);
    uint64_t *counts = test_calloc(bins, sizeof *counts);
    for (size_t i = 0; i < oracle->count; i++) {
        uint64_t bin = 0;
        for (unsigned axis = oracle->dims; axis--;) {
            uint64_t offset = (uint64_t)oracle->cells[i * oracle->dims + axis] - origin[axis];
            uint64_t index = sides[axis] ? offset / sides[axis] : 0;
            assert_true(index < lengths[axis]);
            bin = bin * lengths[axis] + index;
        }
        counts[bin]++;
        peak = MAX(peak, counts[bin]);
    }
    assert_int_equal(strtoull(text_in(view.layout, "peak"), NULL, 10), peak);
    for (size_t bin = 0; bin < bins; bin++)
        assert_int_equal(view.bytes[bin], counts[bin] ? 1 + lround(254 * sqrt((double)counts[bin] / (double)peak)) : 0);
    test_free(counts);
}

/* Returns whether the view lists its cells. */
static bool check_view(struct twin *twin, const struct box *box, const unsigned *axes, unsigned count, size_t detail) {
    struct oracle inside = {.dims = twin->oracle.dims};
    oracle_add_states(&inside, twin->oracle.cells, twin->oracle.states, twin->oracle.count);
    oracle_keep(&inside, box->min, box->max, true);
    assert_ok(twin->context, take_view(twin->world, box, axes, count, detail));
    assert_int_equal(strtoull(text_in(view.header, "population"), NULL, 10), twin->oracle.count);
    assert_bounds_match(view.header, &twin->oracle);
    assert_bounds_match(view.layout, &inside);
    bool lists_cells = inside.count <= MAX(detail, LEAST_DETAIL);
    if (lists_cells)
        assert_cells_match(&inside);
    else {
        assert_densities_match(&inside, axes, count);
        assert_in_range(view.size, 1, MAX(detail, LEAST_DETAIL));
    }
    oracle_free(&inside);
    return lists_cells;
}

static void views_match_the_oracle_in_1d_to_5d(void **state) {
    static const uint64_t sides[] = {0, 3000, 60, 14, 8, 5};
    uint64_t seed = 1;
    for (unsigned dims = 1; dims <= 5; dims++)
        for (int has_dying = 0; has_dying < 2; has_dying++) {
            struct twin twin = twin_new(*state, dims, has_dying ? "B2/S12/5" : "B2/S12");
            twin_scatter(&twin, &seed, 700, sides[dims], (int64_t[]){-37, 5, -3, 1000, -2});
            twin_step(&twin, dims < 4 ? 3 : 1);
            struct box part = whole_lattice;
            part.min[0] = -36;
            part.max[dims - 1] = twin.oracle.cells[twin.oracle.count * dims - 1] - 1;
            for (unsigned count = 1; count <= MIN(dims, 4); count++) {
                const unsigned *last_axes = first_axes + dims - count;
                assert_true(check_view(&twin, &whole_lattice, first_axes, count, twin.oracle.count));
                assert_false(check_view(&twin, &whole_lattice, first_axes, count, twin.oracle.count - 1));
                assert_true(check_view(&twin, &part, last_axes, count, SIZE_MAX));
                assert_false(check_view(&twin, &part, last_axes, count, 0));
            }
            twin_free(&twin);
        }
}

static void the_ends_of_the_lattice_are_exact(void **state) {
    uint64_t seed = 2;
    for (unsigned dims = 1; dims <= 5; dims++) {
        struct twin twin = twin_new(*state, dims, "B2/S12");
        twin_add(&twin, whole_lattice.min, 1);
        twin_add(&twin, whole_lattice.max, 1);
        twin_scatter(&twin, &seed, 400, UINT64_MAX, NULL);
        struct box most = whole_lattice;
        most.min[0] += 3;
        assert_true(check_view(&twin, &whole_lattice, first_axes, MIN(dims, 4), 1000));
        assert_false(check_view(&twin, &whole_lattice, first_axes, MIN(dims, 4), 0));
        assert_false(check_view(&twin, &most, first_axes, MIN(dims, 4), 0));
        twin_free(&twin);
    }
}

static void empty_worlds_and_boxes_have_no_cells(void **state) {
    struct twin twin = twin_new(*state, 3, "B5/S45");
    assert_true(check_view(&twin, &whole_lattice, first_axes, 3, 0));
    twin_add(&twin, (int64_t[]){0, 0, 0}, 1);
    assert_true(check_view(&twin, &empty_box, first_axes, 3, 0));
    assert_true(check_view(&twin, &(struct box){{1, 1, 1}, {9, 9, 9}}, first_axes, 3, 0));
    assert_true(check_view(&twin, &whole_lattice, first_axes, 3, 0));
    twin_free(&twin);
}

static void folded_worlds_and_trees_match_the_oracle(void **state) {
    (void)state;
    for (int is_folded = 0; is_folded < 2; is_folded++) {
        const char *engine = is_folded ? "fold" : "hashlife";
        unsigned dims = is_folded ? 5 : 2;
        struct twin twin = twin_new(context_for(engine, NULL), dims, "B3/S23");
        uint64_t side = is_folded ? 20 : 50;
        twin_add_soup(&twin, &(struct soup_recipe){{side, side}, 2, 0.5, 1, 1, 0}, NULL, NULL);
        twin_step(&twin, 2);
        struct box part = whole_lattice;
        part.min[dims - 1] = -1;
        assert_true(check_view(&twin, &part, first_axes, 2, SIZE_MAX));
        assert_false(check_view(&twin, &part, (unsigned[]){dims - 1, 0}, 2, 0));
        assert_string_equal(text_in(view.header, "engine"), engine);
        twin_free(&twin);
        ndlife_context_free(twin.context);
    }
}

/* ---- Large worlds ---- */

static ndlife_world *world_after(ndlife_context *context, const char *cells, unsigned dims, const char *rule,
                                 uint64_t generations) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_parse(context, cells, strlen(cells), NULL, dims, rule, &world));
    assert_ok(context, ndlife_world_step(world, generations));
    return world;
}

/* Under this rule one cell grows into a solid square. */
static void a_huge_tree_is_binned_without_listing_it(void **state) {
    assert_ok(*state, ndlife_set_engine(*state, "hashlife"));
    ndlife_world *world = world_after(*state, "0 0\n", 2, "B12345678/S012345678", 1 << 30);
    assert_ok(*state, take_view(world, &whole_lattice, first_axes, 2, 1100));
    assert_string_equal(text_in(view.header, "population"), "4611686022722355201"); /* (2^31 + 1)^2 */
    assert_string_equal(text_in(view.layout, "peak"), "4503599627370496");          /* (2^26)^2 */
    assert_int_equal(view.size, 33 * 33);
    for (size_t bin = 0; bin < view.size; bin++)
        assert_int_equal(view.bytes[bin], bin % 33 < 32 && bin / 33 < 32 ? 255 : 1);

    assert_ok(*state, ndlife_world_step(world, UINT64_C(3) << 30));
    assert_ok(*state, take_view(world, &whole_lattice, first_axes, 2, 1100));
    assert_string_equal(text_in(view.layout, "peak"), "72057594037927936"); /* (2^28)^2 */
    assert_ok(*state, take_view(world, &(struct box){{0, 0}, {9, 9}}, first_axes, 2, 0));
    assert_string_equal(text_in(view.header, "population"), "73786976312018075649"); /* (2^33 + 1)^2 */
    assert_int_equal(view.size, 3 * 100);
    ndlife_world_free(world);
}

/* The world is a solid cube of side 1025. */
static void a_projection_of_very_many_cells_has_wider_bins(void **state) {
    assert_ok(*state, ndlife_set_engine(*state, "hashlife"));
    ndlife_world *world = world_after(*state, "0 0 0\n", 3, "B1-26/S0-26", 512);
    assert_ok(*state, take_view(world, &whole_lattice, first_axes, 2, MOST_DETAIL));
    assert_int_equal(number_in(view.layout, "sides", 0), 4);
    assert_string_equal(text_in(view.layout, "peak"), "16400"); /* 4 * 4 * 1025 */
    assert_ok(*state, take_view(world, &(struct box){{-512, -512, 0}, {512, 512, 2}}, first_axes, 2, MOST_DETAIL));
    assert_int_equal(number_in(view.layout, "sides", 0), 1);
    ndlife_world_free(world);
}

static void a_huge_folded_world_is_shown_in_slices(void **state) {
    ndlife_world *world = world_after(*state, "0 0\n1 0\n2 0\n", 40, "B3/S23", 1);
    assert_fails(*state, take_view(world, &whole_lattice, first_axes, 2, 0), NDLIFE_BAD_INPUT, "choose a slice");
    assert_ok(*state, take_view(world, &(struct box){{-9, -9}, {9, 9}}, first_axes, 2, 0));
    assert_string_equal(text_in(view.header, "population"), "4052555153018976267"); /* 3^39 */
    assert_int_equal(view.size, 2 * 3);
    assert_memory_equal(view.bytes, ((uint8_t[]){1, 1, 1, 0, 1, 1}), view.size);
    ndlife_world_free(world);
}

/* Cells that are strewn over the lattice do not compress, and these would take just over the bound. */
static void a_view_is_bounded_in_bytes(void **state) {
    enum { DIMS = 12, CELLS = MOST_VIEW_BYTES / (8 * DIMS) + 1 };
    ndlife_world *world;
    assert_ok(*state, ndlife_set_engine(*state, "cpu-hash"));
    assert_ok(*state, ndlife_world_new(*state, DIMS, "B3/S23", &world));
    uint64_t seed = 3, *cells = test_calloc((size_t)CELLS * DIMS, sizeof *cells);
    for (size_t i = 0; i < (size_t)CELLS * DIMS; i++) cells[i] = random_next(&seed);
    assert_ok(*state, ndlife_world_add(world, (int64_t *)cells, CELLS));
    test_free(cells);
    assert_ok(*state, take_view(world, &whole_lattice, first_axes, 1, SIZE_MAX));
    assert_string_equal(text_in(view.layout, "kind"), "density");
    assert_in_range(view.size, MOST_DETAIL / 2, MOST_DETAIL);
    ndlife_world_free(world);
}

/* ---- Arguments ---- */

static void without_axes_there_is_only_the_header(void **state) {
    ndlife_world *world = world_after(*state, "###\n", 2, "B3/S23/4:T9,0", 1);
    assert_ok(*state, take_view(world, &empty_box, NULL, 0, 0));
    json_object_del(view.header, "engine");
    json_t *expected = json_pack("{si si ss ss ss s[ss] s{s[ss] s[ss]} sn}", "dims", 2, "states", 4, "rule",
                                 "B3/S23/4:T9,0", "population", "5", "generation", "1", "grid", "9", "0", "bounds",
                                 "min", "-1", "-1", "max", "1", "1", "layout");
    if (!json_equal(view.header, expected)) fail_msg("%.*s", (int)view.packed_size, view.packed);
    json_decref(expected);
    ndlife_world_free(world);
}

static ndlife_status fail_to_write(void *writes_left, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    return (*(int *)writes_left)-- ? NDLIFE_OK : NDLIFE_PIPE_CLOSED;
}

static void bad_arguments_and_failed_writes_are_reported(void **state) {
    ndlife_world *world = world_after(*state, "###\n", 5, NULL, 0);
    assert_fails(*state, take_view(world, &whole_lattice, first_axes, 5, 0), NDLIFE_BAD_INPUT, "at most 4 axes, not 5");
    assert_fails(*state, take_view(world, &whole_lattice, (unsigned[]){0, 5}, 2, 0), NDLIFE_BAD_INPUT,
                 "a 5D world has no axis");
    assert_int_equal(view.packed_size, 0);
    for (int writes = 0; writes < 3; writes++)
        assert_int_equal(ndlife_world_write_view(world, NULL, NULL, first_axes, 2, 0, fail_to_write, &(int){writes}),
                         NDLIFE_PIPE_CLOSED);
    ndlife_world_free(world);

    ndlife_output *output;
    assert_ok(*state, ndlife_output_open(*state, "a.png", NULL, 2, &output));
    assert_fails(*state, ndlife_output_write_live_page(output), NDLIFE_BAD_INPUT, "needs an HTML output");
    ndlife_output_free(output);
}

/* ---- Recordings ---- */

/* Makes the page's next view the latest. */
static bool read_view(FILE *page) {
    static const char tag[] = "<script type=\"text/plain\" class=\"view\">";
    static char line[2 * MOST_VIEW_BYTES];
    do
        if (!fgets(line, sizeof line, page)) return false;
    while (strncmp(line, tag, strlen(tag)) != 0);
    unsigned bits = 0, held = 0;
    view.packed_size = 0;
    for (const char *digit = line + strlen(tag); *digit != '<'; digit++) {
        bits = bits << 6 | (unsigned)(strchr(MAP_DIGITS, *digit) - MAP_DIGITS);
        if ((held += 6) >= 8) view.packed[view.packed_size++] = (uint8_t)(bits >> (held -= 8));
    }
    unpack();
    return true;
}

/* The page has every so many generations from 0, and the last. */
static void assert_generations(const char *path, uint64_t every, uint64_t last) {
    FILE *page = fopen(path, "r");
    assert_non_null(page);
    for (uint64_t generation = 0; generation < last + every; generation += every) {
        assert_true(read_view(page));
        assert_int_equal(strtoull(text_in(view.header, "generation"), NULL, 10), MIN(generation, last));
    }
    assert_false(read_view(page));
    assert_in_range(ftell(page), 0, MOST_PAGE_BYTES);
    fclose(page);
}

static void a_page_records_each_frame_of_its_window(void **state) {
    (void)state;
    shell_run("ndlife run data/glider.txt -g 9 --every 4 --window x=3: -o a.html", 0);
    assert_string_equal(text_of("err"), "");
    assert_generations("a.html", 4, 9);
    struct oracle glider = {.dims = 2, .rule = "B3/S23"};
    oracle_add(&glider, (int64_t[]){1, 0, 2, 1, 0, 2, 1, 2, 2, 2}, 5);
    for (int generation = 0; generation < 9; generation++) assert_true(oracle_step(&glider));
    oracle_keep(&glider, (int64_t[]){3, INT64_MIN}, whole_lattice.max, true);
    assert_cells_match(&glider);
    oracle_free(&glider);
}

static void every_way_to_write_a_page_gives_the_same(void **state) {
    (void)state;
    shell_run("ndlife convert data/glider.txt a.html && ndlife info data/glider.txt -o b.html.gz && "
              "zcat b.html.gz | cmp - a.html && ndlife run data/glider.txt -g 0 -o - --format html | cmp - a.html",
              0);
    assert_generations("a.html", 1, 0);
}

/* Each frame of this still world takes 494 kB, so the 26th passes the 12 MiB that are kept. */
#define RECORD_STILL_WORLD "ndlife run --soup 1x1x1 --density 1 --copies 22300 --spread 2^62 -r B/S0 -e cpu -o a.html"

static void a_long_run_is_thinned_out(void **state) {
    (void)state;
    shell_run(RECORD_STILL_WORLD " -g 25", 0);
    assert_holds("err", "a.html: to bound its size, the page keeps one frame in 2\n");
    assert_generations("a.html", 2, 25);
}

static void a_longer_run_is_thinned_out_again(void **state) {
    (void)state;
    shell_run(RECORD_STILL_WORLD " -g 53", 0);
    assert_holds("err", "one frame in 4\n");
    assert_generations("a.html", 4, 53);
}

/* Each view states the rule, and two of this one pass the bound. */
static void the_first_and_last_frames_are_kept_whatever_their_size(void **state) {
    char *rule = test_malloc(MOST_VIEW_BYTES), *end = stpcpy(rule, "B/S0");
    for (unsigned count = 1000000; end - rule < 6400000; count += 2) end += sprintf(end, ",%u", count);
    ndlife_world *world = world_after(*state, "0 0\n", 14, rule, 0);
    test_free(rule);
    ndlife_output *output;
    assert_ok(*state, ndlife_output_open(*state, "a.html", NULL, 14, &output));
    assert_ok(*state, ndlife_output_add_frame(output, world, NULL, NULL));
    assert_ok(*state, ndlife_world_step(world, 1));
    assert_ok(*state, ndlife_output_write(output, world, NULL, NULL));
    assert_ok(*state, ndlife_output_commit(output));
    assert_generations("a.html", 1, 1);
    ndlife_output_free(output);
    ndlife_world_free(world);
}

/* With an argument, it runs the slow tests. */
int main(int argc, char **argv) {
    (void)argv;
    const struct CMUnitTest tests[] = {
        scratch_test(views_match_the_oracle_in_1d_to_5d),
        scratch_test(the_ends_of_the_lattice_are_exact),
        scratch_test(empty_worlds_and_boxes_have_no_cells),
        scratch_test(folded_worlds_and_trees_match_the_oracle),
        scratch_test(a_huge_tree_is_binned_without_listing_it),
        scratch_test(a_projection_of_very_many_cells_has_wider_bins),
        scratch_test(a_huge_folded_world_is_shown_in_slices),
        scratch_test(a_view_is_bounded_in_bytes),
        scratch_test(without_axes_there_is_only_the_header),
        scratch_test(bad_arguments_and_failed_writes_are_reported),
        cli_test(a_page_records_each_frame_of_its_window),
        cli_test(every_way_to_write_a_page_gives_the_same),
        cli_test(a_long_run_is_thinned_out),
    };
    const struct CMUnitTest slow_tests[] = {
        cli_test(a_longer_run_is_thinned_out_again),
        scratch_test(the_first_and_last_frames_are_kept_whatever_their_size),
    };
    return argc > 1 ? cmocka_run_group_tests(slow_tests, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
}
