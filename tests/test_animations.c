/* GIFs and numbered frames, and the other outputs for viewing: slices and PLY. */
#include "base/context.h"
#include "support/image.h"
#include "support/patterns.h"
#include "support/shell.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct image image, other;

static void the_camera_holds_the_whole_run(void **state) {
    (void)state;
    shell_run("ndlife run data/glider.txt -g 9 --every 4 --bare --size 50x60 --fps 4 -o a.gif -o f%02d.png -o z.png",
              0);
    static const char *const frames[] = {".#.../..#../###../...../...../.....", "...../..#../...#./.###./...../.....",
                                         "...../...../...#./....#/..###/.....", "...../...../...../..#.#/...##/...#."};
    for (int i = 0; i < 4; i++) {
        char path[16];
        snprintf(path, sizeof path, "f%02d.png", i);
        image_of_png(&other, path);
        assert_int_equal(image_of_gif(&image, "a.gif", i), 4);
        assert_shows(&image, (struct patch){0, 0, 50, 60, 0}, frames[i]);
        assert_true(rows_are_equal(&image, &other, 0, 60));
        assert_int_equal(image.hundredths, i < 3 ? 25 : 100);
    }
    image_of_png(&image, "z.png");
    assert_int_equal(coloured_patch(&image).width, 48);
    assert_int_equal(count_files(), STANDING_FILES + 6);
}

/* A block sits still beside cells that die at once, so it must look the same in both frames. */
static void scale_shading_and_slices_are_steady(void **state) {
    (void)state;
    write_text("in", "0 0\n1 0\n0 1\n1 1\n9000 0\n9002 0\n9004 0\n9006 0\n9008 0\n9010 0\n9012 0\n9014 0\n9016 0\n");
    shell_run("ndlife run in -g 1 --bare --size 100 -o a.gif", 0);
    image_of_gif(&image, "a.gif", 1);
    struct patch block = coloured_patch(&image);
    image_of_gif(&other, "a.gif", 0);
    assert_true(block.count && block.width < 10);
    assert_int_equal(pixel_at(&image, block.left, block.top), pixel_at(&other, block.left, block.top));
    assert_int_not_equal(pixel_at(&image, block.left, block.top), LIVE);

    /* Here the peak comes last, so the first frame has none of the darkest shade. */
    shell_run("ndlife run data/glider.txt -d 4 -g 1 --axes x,y --bare -o a.gif", 0);
    image_of_gif(&image, "a.gif", 0);
    assert_shows(&image, coloured_patch(&image), ".+./..+/+++");

    shell_run("ndlife run data/glider.txt -d 4 -g 2 --size 400 -o a.gif", 0);
    image_of_gif(&image, "a.gif", 0);
    image_of_gif(&other, "a.gif", 2);
    assert_int_equal(coloured_patch(&image).count * 60, coloured_patch(&other).count * 5);
}

static void a_gif_of_cubes_is_close_to_the_png(void **state) {
    (void)state;
    shell_run("ndlife run data/urchin.txt -g 6 --every 6 --size 240 -o a.gif -o f%d.png", 0);
    image_of_gif(&image, "a.gif", 1);
    image_of_png(&other, "f1.png");
    int error = 0;
    for (int i = 0; i < 240 * 240; i++) {
        int difference = (int)brightness_of(image.pixels[i]) - (int)brightness_of(other.pixels[i]);
        error += MAX(difference, -difference);
    }
    assert_true(error < 3 * coloured_patch(&other).count * 8);
}

static void a_turntable_goes_round_once_at_one_scale(void **state) {
    (void)state;
    write_text("in", "0 0 0\n1 0 0\n2 0 0\n0 1 0\n0 0 1\n");
    shell_run("ndlife info in --size 120 --angle 0,0 --turntable 4 -o a.gif", 0);
    static const char *const frames[] = {"+../+++", "+./++", "..+/+++", ".+/++"};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(image_of_gif(&image, "a.gif", i), 4);
        struct patch cubes = coloured_patch(&image);
        assert_shows(&image, cubes, frames[i]);
        image_of_gif(&other, "a.gif", 0);
        assert_int_equal(cubes.height, coloured_patch(&other).height);
        assert_int_equal(image.hundredths, 10);
    }

    /* A run that ends first waits for the turn, and a longer one goes round again. */
    shell_run("ndlife run data/bays-waltzer.txt -g 2 --turntable 5 --size 60 -o a.gif", 0);
    assert_int_equal(image_of_gif(&image, "a.gif", 0), 5);
    assert_prints("ndlife run data/bays-waltzer.txt -g 6 --turntable 3 --size 60 -o f%d.png --print dims;"
                  "cmp f0.png f6.png && echo f*",
                  "3\nf0.png f1.png f2.png f3.png f4.png f5.png f6.png\n");
    shell_run("ndlife info in --turntable 4 --size 60 -o a.png", 0);
    assert_holds("err", "--turntable has no effect");

    shell_run("ndlife info --soup 30x2x9 --density 1 --turntable 7 --angle 3,50 --size 200x260 -o a.gif", 0);
    for (int i = 0; i < 7; i++) {
        image_of_gif(&image, "a.gif", i);
        struct patch cubes = coloured_patch(&image);
        assert_true(cubes.left > 8 && cubes.left + cubes.width < 192 && cubes.top + cubes.height < 252);
    }
}

/* The block is the farthest thing in the second frame, but not in the first. */
static void the_range_of_distances_is_steady(void **state) {
    (void)state;
    write_text("in", "0 0\n9 9\n3 3\n3 4\n4 3\n4 4\n");
    shell_run("ndlife run in -g 1 --colour distance --window x=0:9,y=0:9 --size 100 -o a.gif", 0);
    image_of_gif(&image, "a.gif", 0);
    image_of_gif(&other, "a.gif", 1);
    assert_true(rows_are_equal(&image, &other, 10, 90));
    assert_true(pixel_at(&image, 45, 45) == LIVE && pixel_at(&image, 35, 35) != LIVE);
}

static void frames_are_spaced_sensibly(void **state) {
    (void)state;
    static const struct {
        const char *command;
        int frames;
    } runs[] = {{"ndlife run data/glider.txt -g 30", 31},
                {"ndlife run data/glider.txt -g 1003", 102},
                {"ndlife run data/glider.txt -g 3 --every 50", 2},
                {"ndlife info data/glider.txt", 1},
                {"ndlife run data/glider.txt -g 250 --trace t.csv", 51},
                {"echo 0 0 | ndlife run - -g 18446744073709551615", 94}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        char command[128];
        snprintf(command, sizeof command, "%s --size 300x200 --format gif -o - >a.gif", runs[i].command);
        shell_run(command, 0);
        assert_int_equal(image_of_gif(&image, "a.gif", runs[i].frames - 1), runs[i].frames);
    }
    assert_int_equal(coloured_patch(&image).count, 0);
    assert_prints("wc -l <t.csv", "252\n");
    assert_complains("ndlife run data/glider.txt -g 1000000 --every 7 -o a.gif", 2, "use --every 100 or more");
}

static void only_one_number_is_taken_from_a_path(void **state) {
    (void)state;
    static const char *const refused[] = {"%s.png", "%n.png", "%d%d.png", "%d-%x.ply", "%099d.png", "%ld.png"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        char command[128];
        snprintf(command, sizeof command, "ndlife run data/glider.txt -g 1 -o %s", refused[i]);
        assert_complains(command, 2, "frames are numbered by one %d");
    }
    assert_complains("ndlife run data/glider.txt -g 1 -o none/%d.png", 1, "none/0.png: cannot write");
    assert_prints("mkdir a%s; cd a%s; ndlife run ../data/glider.txt -g 1 -o 5%.png -o ../a%s/%%%3d.png.gz -o %d.ply "
                  "-o %d.txt --print dims; gunzip *.gz; echo $(LC_ALL=C ls -A); mv %001.png ..; cd ..; rm -r a%s",
                  "2\n%000.png %001.png %d.txt 0.ply 1.ply 5%.png\n");
    image_of_png(&image, "%001.png");
    assert_shows(&image, coloured_patch(&image), "#.#/.##/.#.");
}

static void an_interrupted_run_leaves_no_frames(void **state) {
    (void)state;
    write_text("f0.png", "old");
    pid_t child = shell_start("exec ndlife run data/gosper-gun.rle -g 100000000 --every 10000 --window x=0:40,y=0:20 "
                              "-e cpu -o a.gif -o f%d.png",
                              0, -1);
    for (int tries = 0; count_files() < STANDING_FILES + 4 && tries < 6000; tries++) usleep(10000);
    assert_true(count_files() >= STANDING_FILES + 4); /* so with the window there was no pre-pass */
    assert_false(kill(child, SIGINT));
    assert_exits(child, 128 + SIGINT);
    assert_int_equal(count_files(), STANDING_FILES + 1);
    assert_string_equal(text_of("f0.png"), "old");
}

static void a_resumed_run_draws_every_frame(void **state) {
    (void)state;
    shell_run("run='ndlife run data/r-pentomino.rle --size 200 --every 5'; $run -g 22 -o whole.gif &&"
              "for stop in 8 10 22; do $run -g $stop --checkpoint $stop.ndl &&"
              "$run -g 22 --checkpoint $stop.ndl --resume -o a.gif && cmp a.gif whole.gif || exit; done",
              0);
    assert_holds("err", "going back to generation 0");
}

static void a_closed_pipe_spares_the_other_outputs(void **state) {
    (void)state;
    shell_run("ndlife run --soup 300x300 -g 30 --format gif -o - -o a.txt | head -c 6", 0);
    assert_string_equal(text_of("out"), "GIF89a");
    assert_holds("a.txt", "generation=30");
}

/* The memory cap is too high to matter, so these limits make malloc fail at one place after another. */
static void a_gif_survives_a_failed_malloc(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* its shadow memory passes any such limit */
#endif
    assert_prints("for limit in $(seq 1200 200 6000) 100000; do (ulimit -d $limit; ndlife run data/acorn.rle -g 4 "
                  "-e cpu-hash --threads 1 --memory 1G --size 100 -o a.gif > /dev/null); echo $?; done | sort -u",
                  "0\n1\n");
}

static void frames_through_the_library(void **state) {
    ndlife_context *context = *state;
    ndlife_world *world = load(context, SOURCE_DIR "/data/glider.txt");
    ndlife_output *output;
    assert_ok(context, ndlife_output_open(context, "a.png", NULL, 2, &output));
    assert_false(ndlife_output_next_rehearsal(output, NULL, NULL));
    assert_fails(context, ndlife_output_add_frame(output, world, NULL, NULL), NDLIFE_BAD_INPUT, "holds one frame");
    ndlife_output_free(output);

    /* With no pre-pass, what leaves the first frame is cut off. */
    assert_ok(context, ndlife_output_open(context, "a.gif", NULL, 2, &output) ||
                           ndlife_output_set_size(output, 30, 30) ||
                           ndlife_output_add_frame(output, world, NULL, NULL));
    assert_fails(context, ndlife_output_set_bare(output, true), NDLIFE_BAD_INPUT, "before it is rehearsed or drawn");
    assert_fails(context, ndlife_output_commit(output), NDLIFE_BAD_INPUT, "nothing was written");
    assert_ok(context, ndlife_world_step(world, 4) || ndlife_output_write(output, world, NULL, NULL) ||
                           ndlife_output_commit(output));
    ndlife_output_free(output);
    ndlife_world_free(world);
    image_of_gif(&image, "a.gif", 1);
    assert_shows(&image, (struct patch){0, 0, 30, 30, 0}, ".../..#/...");
}

static void slices_print_as_the_puzzle_does(void **state) {
    (void)state;
    assert_prints("ndlife run data/glider.txt -d 3 -g 1 --format slices",
                  "z=-1\n#..\n..#\n.#.\n\nz=0\n#.#\n.##\n.#.\n\nz=1\n#..\n..#\n.#.\n");
    assert_prints("printf '1 0 -1 5\\n0 0 0 6\\n' | ndlife convert - - --format slices",
                  "z=-1, w=5\n.#\n\nz=0, w=5\n..\n\nz=-1, w=6\n..\n\nz=0, w=6\n#.\n");
    assert_prints("ndlife info data/glider.txt --format slices", ".#.\n..#\n###\n");
    assert_prints("printf '9223372036854775805\\n9223372036854775807\\n' | ndlife info - --format slices", "#.#\n");
    assert_prints("echo 0 0 | ndlife run - -g 1 --format slices", "no live cells\n");
    assert_complains("printf '0 0\\n1152921504606846976 0\\n' | ndlife info - --format slices", 2, "over 2^24");
}

static void ply_holds_the_cells_as_vertices(void **state) {
    (void)state;
#define BODY(type) "sed '1,/^end_header/d' a.ply | od -An -v --endian=little -t" type " | xargs"
    assert_prints(
        "echo 16777216 -2 | ndlife convert - a.ply >err; sed '/^end_header/q' a.ply;" BODY("f4"),
        "ply\nformat binary_little_endian 1.0\ncomment ndlife dims=2 rule=B3/S23 generation=0\n"
        "element vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n16777216 -2 0\n");
    assert_prints("printf '1 2 3 4 16777217\\n5 6 7 8 9\\n' | ndlife convert - a.ply >err;" BODY("f8"),
                  "5 6 7 8 9 1 2 3 4 16777217\n");
    assert_holds("a.ply", "property double z\nproperty double w\nproperty double x4\n");
    shell_run("echo 9007199254740993 0 | ndlife convert - a.ply", 0);
    assert_holds("err", "warning: a.ply: PLY rounds coordinates beyond 2^53");
    assert_complains("ndlife info a.ply", 2, "a PLY file, which ndlife only writes");
}

static void the_gallery_does_what_it_says(void **state) {
    (void)state;
    assert_prints("for name in bays-5766-glider bays-5766-slow-glider bays-waltzer glider-4d; do for field in period "
                  "shift; do ndlife identify data/$name.txt --print $field; done; done | xargs",
                  "4 [0, 1, 1] 8 [2, 0, 0] 6 [0, 0, 0] 4 [1, 1, 0, 0]\n");
    assert_prints(
        "for name in citadel crystal gem urchin; do ndlife run data/$name.txt -g 23 --print max; done | xargs",
        "[23, 23, 23] [23, 23, 23] [24, 24, 24] [24, 24, 24]\n");
    assert_prints("cd data; for name in *; do grep -qF $name README.md || echo $name; done", "README.md\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cli_test(the_camera_holds_the_whole_run),       cli_test(scale_shading_and_slices_are_steady),
        cli_test(a_gif_of_cubes_is_close_to_the_png),   cli_test(a_turntable_goes_round_once_at_one_scale),
        cli_test(the_range_of_distances_is_steady),     cli_test(frames_are_spaced_sensibly),
        cli_test(only_one_number_is_taken_from_a_path), cli_test(an_interrupted_run_leaves_no_frames),
        cli_test(a_resumed_run_draws_every_frame),      cli_test(a_closed_pipe_spares_the_other_outputs),
        scratch_test(frames_through_the_library),       cli_test(a_gif_survives_a_failed_malloc),
        cli_test(slices_print_as_the_puzzle_does),      cli_test(ply_holds_the_cells_as_vertices),
        cli_test(the_gallery_does_what_it_says),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    image_free(&image);
    image_free(&other);
    return failures;
}
