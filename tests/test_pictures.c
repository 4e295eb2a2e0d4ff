/* Still pictures, decoded and checked pixel by pixel. */
#include "base/cursor.h"
#include "common/hash.h"
#include "render/caption.h"
#include "support/image.h"
#include "support/patterns.h"
#include "support/shell.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define GLIDER ".#./..#/###"

static struct image image, other;

static void draw_into(struct image *into, const char *arguments) {
    char command[512];
    snprintf(command, sizeof command, "ndlife %s -o a.png", arguments);
    shell_run(command, 0);
    assert_string_equal(text_of("err"), "");
    image_of_png(into, "a.png");
}

/* Returns where the cells are. */
static struct patch draw(const char *arguments) {
    draw_into(&image, arguments);
    return coloured_patch(&image);
}

static void small_patterns_have_crisp_square_cells(void **state) {
    (void)state;
    draw("info data/glider.txt --bare --size 30");
    assert_true(image.width == 30 && image.height == 30);
    for (int i = 0; i < 900; i++)
        assert_int_equal(image.pixels[i], GLIDER[i / 300 * 4 + i % 30 / 10] == '#' ? LIVE : WHITE);

    struct patch cells = draw("run data/glider.txt -g 1");
    assert_int_equal(cells.width, cells.height);
    assert_shows(&image, cells, "#.#/.##/.#.");
    assert_shows(&image, draw("info data/glider.txt --axes y,x --size 333x444"), "..#/#.#/.##");
    assert_true(image.width == 333 && image.height == 444);
    assert_shows(&image, draw("info data/glider.txt --window x=1:,y=1:"), ".#/##");
    draw("info data/glider.txt --window x=-1:2,y=1:4 --bare --size 40");
    assert_shows(&image, (struct patch){0, 0, 40, 40, 0}, "...#/.###/..../....");

    write_text("in", "-3\n-1\n0\n2\n");
    assert_shows(&image, draw("info in"), "#.##.#");
    cells = draw("info in --size 2000x200 --window x=0");
    assert_true(cells.width == cells.height && cells.height < 120);
}

static void crowded_pixels_are_shaded_by_their_count(void **state) {
    /* Four squares of 32 x 32 pixels, with 16, 8, 1 and 0 cells in each pixel. */
    ndlife_world *world;
    assert_ok(*state, ndlife_world_new(*state, 2, NULL, &world));
    for (int64_t y = 0; y < 256; y++)
        for (int64_t x = 0; x < 256; x++)
            if (y < 128 ? x < 128 || x % 2 : x < 128 && x % 4 == 3 && y % 4 == 3)
                assert_ok(*state, ndlife_world_add(world, (int64_t[]){x, y}, 1));
    assert_ok(*state, save(*state, world, "in.ndl"));
    ndlife_world_free(world);
    draw("info in.ndl --size 64");
    uint32_t shades[] = {LIVE, pixel_at(&image, 32, 0), pixel_at(&image, 0, 32), WHITE};
    for (int i = 0; i < 64 * 64; i++) assert_int_equal(image.pixels[i], shades[i / 2048 * 2 + i % 64 / 32]);
    for (int i = 0; i < 3; i++) assert_true(brightness_of(shades[i]) + 50 < brightness_of(shades[i + 1]));
}

static void cubes_have_three_shades_and_hide_each_other(void **state) {
    (void)state;
    write_text("in", "0 0 0\n");
    struct patch cube = draw("info in --bare --size 200 --angle 45,35.264");
    double hexagon = 1.5 * sqrt(3) * 100 * 100;
    assert_true(fabs(cube.count - hexagon) < 0.02 * hexagon);
    assert_true(brightness_of(pixel_at(&image, 100, 50)) > brightness_of(pixel_at(&image, 60, 125)) + 15);
    assert_true(brightness_of(pixel_at(&image, 60, 125)) > brightness_of(pixel_at(&image, 140, 125)) + 15);

    /* From above, the upper cube has the warmer hue; from below it is hidden. */
    write_text("in", "0 0 0\n0 0 3\n1 0 0\n");
    draw("info in --bare --size 200x100 --angle 0,90");
    assert_true(pixel_at(&image, 50, 50) >> 16 > 2 * (pixel_at(&image, 150, 50) >> 16));
    draw("info in --bare --size 200x100 --angle 0,-90");
    assert_int_equal(pixel_at(&image, 50, 50), pixel_at(&image, 150, 50));

    /* Of two at one height, the farther is dimmer. */
    write_text("in", "0 0 0\n3 3 0\n");
    draw("info in --bare --size 200x50 --angle 0,0");
    assert_true(brightness_of(pixel_at(&image, 25, 25)) > brightness_of(pixel_at(&image, 175, 25)) + 30);
}

static void the_angle_turns_the_cubes(void **state) {
    (void)state;
    write_text("in", "0 0 0\n1 0 0\n2 0 0\n0 1 0\n0 0 1\n");
    assert_shows(&image, draw("info in --size 240 --angle 0,0"), "+../+++");
    assert_shows(&image, draw("info in --size 240 --angle 180,0"), "..+/+++");
    assert_shows(&image, draw("info in --size 240 --angle 90,0"), "+./++");
    assert_shows(&image, draw("info in --size 240 --angle 0,90"), "+../+++");
    assert_shows(&image, draw("info in --size 240 --angle 0,0 --axes y,z,x"), "+./+./++");
    assert_shows(&image, draw("info in --window z=0"), "###/#..");
}

/* Any crack would let the paper through. */
static void a_solid_block_has_no_cracks(void **state) {
    (void)state;
    for (int side = 3; side < 200; side *= 4) {
        char arguments[128];
        snprintf(arguments, sizeof arguments, "info --soup %dx%dx1 --density 1 --size 120 --angle 17,61", side, side);
        draw(arguments);
        for (int i = 0; i < 50 * 50; i++) assert_true(pixel_at(&image, 35 + i % 50, 35 + i / 50) >> 16 < 120);
    }
}

static void slices_lie_in_a_grid(void **state) {
    (void)state;
    /* Slices of 2 x 2 cells and 40 pixels: z runs across and w down. */
    write_text("in", "x y z w\n0 0 0 0\n1 0 1 0\n0 1 0 1\n1 1 1 1\n0 0 1 1\n");
    draw("info in --bare --size 85");
    static const char *const slices[] = {"#./..", ".#/..", "../#.", "#./.#"};
    for (int i = 0; i < 4; i++) assert_shows(&image, (struct patch){i % 2 * 44, i / 2 * 44, 40, 40, 0}, slices[i]);
    assert_int_equal(coloured_patch(&image).count, 5 * 20 * 20);

    /* Every cell appears once, as a square, in any dimension. */
    static const struct {
        const char *arguments;
        int population;
    } worlds[] = {{"run data/glider.txt -d 4 -g 6", 848},
                  {"run data/glider.txt -d 6 -g 2", 464},
                  {"run data/glider.txt -d 3 -g 6 --view slices", 112}};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        int pixels = draw(worlds[i].arguments).count, side = (int)sqrt((double)pixels / worlds[i].population);
        assert_true(side >= 3);
        assert_int_equal(pixels, side * side * worlds[i].population);
    }
    shell_run("ndlife info --soup 30x30x30 --view slices --size 64 -o a.png", 0);
    assert_holds("err", "warning: the slices do not fit");
}

static void a_projection_sums_the_other_axes(void **state) {
    (void)state;
    write_text("in", "0 0 0 0\n0 5 9 0\n0 7 1000 0\n2 0 0 0\n1 3 3 1\n1 4 4 1\n");
    draw("info in --axes x,w --bare --size 60x40");
    assert_shows(&image, (struct patch){0, 0, 60, 40, 0}, "#.+/.+.");
    assert_true(brightness_of(pixel_at(&image, 30, 30)) < brightness_of(pixel_at(&image, 50, 10)));
    /* Too many slices, so x and y. */
    assert_shows(&image, draw("info in --bare"), "#.#/.../.../.#./.#./#../.../#..");
}

static void folded_worlds_need_a_window(void **state) {
    (void)state;
    shell_run("ndlife run data/glider.txt -d 40 -g 3 -o a.png", 2);
    assert_holds("err", "too many cells to draw");
    assert_shows(&image, draw("run data/glider.txt -d 40 -g 1 --window z..=0"), "#.#/.##/.#.");
}

static void far_cells_stay_visible(void **state) {
    (void)state;
    static const char *const pairs[] = {"0 0\n1152921504606846976 1152921504606846976\n",
                                        "-9223372036854775808 -9223372036854775808\n"
                                        "9223372036854775807 9223372036854775807\n"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        write_text("in", pairs[i]);
        struct patch dots = draw("info in --bare --size 300");
        assert_int_equal(dots.count, 2 * 6 * 6);
        assert_true(pixel_at(&image, 0, 0) == LIVE && pixel_at(&image, 299, 299) == LIVE);
        dots = draw("info in -d 3 --size 300");
        assert_true(dots.width > 100 && dots.count > 2 * 25);
    }
    assert_true(draw("info --soup 100000x2").height > 20);

    write_text("in", "9223372036854775807 -9223372036854775808\n");
    struct patch cell = draw("info in");
    assert_true(cell.width > 20 && cell.count == cell.width * cell.width);
    static const char *const extinct[] = {"run in -g 1", "run in -g 1 -d 3", "run in -g 1 -d 4",
                                          "info in --window x=5"};
    for (size_t i = 0; i < COUNT_OF(extinct); i++) assert_int_equal(draw(extinct[i]).count, 0);
}

static void far_clusters_stay_visible(void **state) {
    (void)state;
    assert_true(draw("info --soup 20x20x20 --copies 3 --spread 1000000000 --size 300").count > 3 * 40);
    assert_true(draw("info --soup 90x90 --copies 3 --spread 1000000000 --bare --size 300").count >= 3 * 6 * 6);
}

static unsigned red_at(int x, int y) {
    return pixel_at(&image, x, y) >> 16;
}

static void colour_shows_an_axis_a_distance_or_the_state(void **state) {
    (void)state;
    enum { GOLD = 0xfad05c };
    write_text("in", "0 0 0\n1 0 0\n2 0 5\n3 0 0\n4 0 0\n4 0 5\n");
    draw("info in --axes x,y --bare --size 100x20 --colour x");
    assert_true(pixel_at(&image, 10, 10) == LIVE && pixel_at(&image, 90, 10) == GOLD);
    /* Of the cells in a column, the highest shows. */
    draw("info in --axes x,y --bare --size 100x20 --color z");
    for (int x = 0; x < 5; x++) assert_int_equal(pixel_at(&image, 20 * x, 10), x == 2 || x == 4 ? GOLD : LIVE);
    draw("info in --axes x,y --bare --size 100x20 --colour distance");
    assert_true(pixel_at(&image, 50, 10) == LIVE && pixel_at(&image, 10, 10) == GOLD);
    assert_int_equal(pixel_at(&image, 30, 10), pixel_at(&image, 70, 10));
    assert_shows(&image, draw("info in --axes x,y --bare --size 100x20 --colour state"), "#####");

    draw("info in --angle 0,0 --bare --size 100x120 --colour x");
    assert_true(red_at(90, 110) > 2 * red_at(10, 110) && red_at(90, 110) == red_at(90, 10));
    draw("info in --angle 0,0 --bare --size 100x120 --colour state");
    assert_true(pixel_at(&image, 10, 110) == pixel_at(&image, 90, 10));
    draw("info in --view slices --bare --size 200 --colour z");
    unsigned gold = 0, live = 0;
    for (int i = 0; i < 200 * 200; i++) {
        gold += image.pixels[i] == GOLD;
        live += image.pixels[i] == LIVE;
    }
    assert_true(gold && live == 2 * gold);
}

static void cells_are_bright_on_a_dark_background(void **state) {
    (void)state;
    static const char *const worlds[] = {"info data/glider.txt", "run data/445.txt -g 3", "info data/glider-4d.txt"};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        char arguments[128];
        snprintf(arguments, sizeof arguments, "%s --size 240", worlds[i]);
        draw_into(&other, arguments);
        snprintf(arguments, sizeof arguments, "%s --size 240 --dark", worlds[i]);
        draw(arguments);
        unsigned background = brightness_of(image.pixels[0]), cells = 0, bright = 0;
        assert_true(5 * background < brightness_of(WHITE));
        for (int at = 50 * 240; at < 240 * 240; at++) { /* below the caption, which names the colours */
            if (other.pixels[at] == WHITE) assert_true(brightness_of(image.pixels[at]) < background + 9);
            cells += is_coloured(other.pixels[at]);
            bright += is_coloured(other.pixels[at]) && brightness_of(image.pixels[at]) > 2 * background;
        }
        assert_true(cells && bright > 0.9 * cells);
    }
}

static void the_caption_tells_rule_generation_and_population(void **state) {
    (void)state;
    draw("info data/glider.txt --size 600 --caption Glider");
    draw_into(&other, "info data/glider.txt --size 600");
    assert_false(rows_are_equal(&image, &other, 0, 30));
    assert_true(rows_are_equal(&image, &other, 30, 600));

    write_text("in", "# ndlife rule=B3,10,11,12/S2,3 generation=12345\n0 0 0\n1 1 1\n");
    draw("info in --size 400");
    draw_into(&other, "info in --size 400 --caption 'B3,10-12/S2,3 · generation 12,345 · population 2'");
    assert_true(rows_are_equal(&image, &other, 0, 400));

    draw("info data/glider.txt");
    draw_into(&other, "info data/glider.txt --caption ''");
    assert_true(other.height < image.height - 40);
}

static void labels_are_exact_or_rounded(void **state) {
    (void)state;
    assert_string_equal(label_of_coordinate(INT64_MIN).text, "−9223372036854775808");
    assert_string_equal(label_of_coordinate(250000000).text, "2.5e8");
    assert_string_equal(label_of_coordinate(100000).text, "100000");
    assert_string_equal(label_of_decimal("1234567").text, "1,234,567");
    assert_string_equal(label_of_decimal("25869149480979463946657777844224").text, "2.59e31");
    assert_string_equal(label_of_decimal("9996000000000000").text, "1.00e16");
    assert_string_equal(text_within("abcdef", 10, text_width("abc…", 10) + 1).text, "abc…");

    struct scale scale = scale_exact(0, -12, 31, 1);
    struct ticks ticks = scale_ticks(&scale, 30, 0);
    assert_int_equal(ticks.count, 5);
    assert_true(ticks.coordinates[0] == -10 && ticks.coordinates[4] == 30 && ticks.positions[0] == 3.5);
}

static void every_engine_draws_the_same_bytes(void **state) {
    (void)state;
    shell_run(
        "for soup in 900x300 12x12x12 5x5x4x4; do for way in 'cpu-hash --threads 1' 'cpu-tile --threads 3'; do "
        "ndlife run --soup $soup --density 0.2 -g 2 -e $way --size 300 -o a.png -o a.gif --print population;"
        "cksum a.png a.gif; done | sort -u; done | wc -l; for engine in fold cpu; do "
        "ndlife run data/glider.txt -d 5 -g 3 -e $engine --format png -o - 2>/dev/null | cksum; done | uniq | wc -l",
        0);
    assert_string_equal(text_of("out"), "9\n1\n");
}

static void bad_choices_are_refused_before_the_run(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--axes x,z", "a 2D world has no axis z"},
        {"--axes y,y", "the axis y is chosen twice"},
        {"-d 3 --axes x,y,x", "the axis x is chosen twice"},
        {"--axes x,q", "--axes takes one to three"},
        {"-d 4 --axes x,y,z,w", "--axes takes one to three"},
        {"-d 3 --axes x,y,z --view flat", "not three"},
        {"--view cubes", "too few axes to draw as cubes"},
        {"--view round", "unknown view 'round'"},
        {"--size 0", "--size takes pixels"},
        {"--size 9x9x9", "--size takes pixels"},
        {"--size 15x100", "from 16 to 8192"},
        {"--size 4294967396", "from 16 to 8192"},
        {"--angle 30", "--angle takes"},
        {"--angle 30,91", "from -90 to 90"},
        {"--angle nan,0", "finite"},
        {"--colour red", "cannot colour by 'red'"},
        {"--colour z", "no axis z to colour by"},
        {"--turntable 0", "--turntable takes"},
        {"--turntable 9 -o a.gif", "too few axes"},
        {"-d 3 --turntable 9 --view flat -o a.gif", "cannot have another view"},
        {"-d 3 --turntable 10001 -o a.gif", "at most 10000 frames"},
        {"--fps 0", "from 0.01 to 50"},
        {"--window z..=0", "the axis z"},
        {"--window x..=0,y=1", "each axis once"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, "ndlife run data/gosper-gun.rle -g 1000000000000 -o a.png %s", cases[i][0]);
        assert_complains(command, 2, cases[i][1]);
    }
    assert_complains("ndlife info data/glider.txt --size 8192 --memory 64M -o a.png", 1, "memory");
    assert_int_equal(count_files(), STANDING_FILES);
    shell_run("ndlife info data/glider.txt --size 99 -o a.txt", 0);
    assert_holds("err", "warning: --size has no effect");
}

static uint64_t draw_below(uint64_t *seed, uint64_t limit) {
    return mix64(*seed += GOLDEN_GAMMA) % limit;
}

static ndlife_world *odd_world(ndlife_context *context, uint64_t *seed, unsigned dims) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, dims, NULL, &world));
    int64_t cells[5 * 6];
    for (unsigned axis = 0; axis < dims; axis++) {
        uint64_t spread = UINT64_MAX >> (draw_below(seed, 3) ? 56 + draw_below(seed, 8) : draw_below(seed, 64));
        uint64_t corners[] = {0, UINT64_C(1) << 63, INT64_MAX - spread}, corner = corners[draw_below(seed, 3)];
        for (unsigned i = 0; i < 5; i++) cells[i * dims + axis] = (int64_t)(corner + draw_below(seed, spread));
    }
    assert_ok(context, ndlife_world_add(world, cells, 1 + draw_below(seed, 5)));
    return world;
}

/* Whatever the shape, size and angle, cells show, and a labelled picture keeps its margin. */
static void odd_shapes_fit_their_picture(void **state) {
    static const char *const views[] = {"auto", "flat", "slices", "cubes"};
    const char *rounds = getenv("NDLIFE_PICTURE_ROUNDS");
    for (uint64_t round = 0, seed = 1; round < (rounds ? strtoull(rounds, NULL, 10) : 150); round++) {
        unsigned dims = 1 + (unsigned)draw_below(&seed, 6), sides[2];
        for (int i = 0; i < 2; i++) sides[i] = 16 + (unsigned)draw_below(&seed, draw_below(&seed, 16) ? 400 : 3000);
        ndlife_world *world = odd_world(*state, &seed, dims);
        ndlife_output *output;
        assert_ok(*state, ndlife_output_open(*state, "a.png", NULL, dims, &output));
        assert_ok(*state, ndlife_output_set_view(output, views[draw_below(&seed, MIN(dims + 1, 4))]));
        double azimuth = 15.0 * (double)draw_below(&seed, 24), elevation = 15.0 * (double)draw_below(&seed, 13) - 90;
        assert_ok(*state, ndlife_output_set_size(output, sides[0], sides[1]) ||
                              ndlife_output_set_angle(output, azimuth, elevation) ||
                              ndlife_output_write(output, world, NULL, NULL) || ndlife_output_commit(output));
        ndlife_output_free(output);
        ndlife_world_free(world);
        image_of_png(&image, "a.png");
        struct patch cells = coloured_patch(&image);
        int margin = MIN(MIN(cells.left, image.width - cells.left - cells.width),
                         MIN(cells.top, image.height - cells.top - cells.height));
        if (image.width != (int)sides[0] || image.height != (int)sides[1] || !cells.count ||
            (MIN(sides[0], sides[1]) >= 200 && margin < 8))
            fail_msg("round %d: %uD in %u x %u has %d pixels of cells and a margin of %d", (int)round, dims, sides[0],
                     sides[1], cells.count, margin);
    }
}

static void memory_does_not_grow_with_the_cells(void **state) {
    for (unsigned dims = 2; dims <= 4; dims++) {
        ndlife_world *world;
        static const uint64_t sides[] = {[2] = 1500, [3] = 130, [4] = 38};
        uint64_t side = sides[dims], population;
        assert_ok(*state, ndlife_world_new(*state, dims, NULL, &world));
        assert_ok(*state,
                  ndlife_world_add_soup(world, (uint64_t[]){side, side, side, side}, dims, 0.5, 1, 1, 0, NULL, NULL));
        assert_ok(*state, ndlife_world_population(world, &population));
        ndlife_take_peak_memory(*state);
        uint64_t before = ndlife_take_peak_memory(*state);
        ndlife_output *output;
        assert_ok(*state, ndlife_output_open(*state, "a.png", NULL, dims, &output) ||
                              ndlife_output_set_size(output, 128, 128) ||
                              ndlife_output_write(output, world, NULL, NULL));
        assert_true(ndlife_take_peak_memory(*state) - before < population / 2);
        ndlife_output_free(output);
        ndlife_world_free(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(small_patterns_have_crisp_square_cells),
        cli_test(crowded_pixels_are_shaded_by_their_count),
        cli_test(cubes_have_three_shades_and_hide_each_other),
        cli_test(the_angle_turns_the_cubes),
        cli_test(a_solid_block_has_no_cracks),
        cli_test(slices_lie_in_a_grid),
        cli_test(a_projection_sums_the_other_axes),
        cli_test(folded_worlds_need_a_window),
        cli_test(far_cells_stay_visible),
        cli_test(far_clusters_stay_visible),
        cli_test(colour_shows_an_axis_a_distance_or_the_state),
        cli_test(cells_are_bright_on_a_dark_background),
        cli_test(the_caption_tells_rule_generation_and_population),
        cmocka_unit_test(labels_are_exact_or_rounded),
        cli_test(every_engine_draws_the_same_bytes),
        cli_test(bad_choices_are_refused_before_the_run),
        scratch_test(odd_shapes_fit_their_picture),
        scratch_test(memory_does_not_grow_with_the_cells),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    image_free(&image);
    image_free(&other);
    return failures;
}
