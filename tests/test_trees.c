/* Trees above the engine: their edits, their files and pictures, long jumps, and when `auto` takes one. */
#include "base/tree_edit.h"
#include "support/image.h"
#include "support/shell.h"
#include "support/twin.h"
#include "world/edit.h"
#include "world/trees.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A block in every square of side 8, over one of side 2^28: 2^52 cells. */
#define BLOCKS "{ printf '[M2]\\n**$**$\\n'; for n in $(seq 25); do echo $((n + 3)) $n $n $n $n; done; } >blocks.mc && "
#define BLOCK_CELLS "4503599627370496"

static const char *const rules[] = {[2] = "B3/S23/5", [3] = "B5/S45", [4] = "B4/S34/3"};

static struct twin scattered(ndlife_context *context, unsigned dims) {
    struct twin twin = twin_new(context, dims, rules[dims]);
    uint64_t seed = dims;
    twin_scatter(&twin, &seed, 300, 2 + 48 / dims / dims, (int64_t[]){-7, -3, -1, -2});
    twin_step(&twin, 2);
    twin_scatter(&twin, &seed, 60, 5, (int64_t[]){-7, -3, -1, -2});
    twin_scatter(&twin, &seed, 20, UINT64_C(1) << 40, NULL);
    return twin;
}

static void assert_tree_matches(const struct twin *twin, const struct tree *tree) {
    ndlife_context *context = context_for("cpu-hash", NULL);
    ndlife_world *world;
    assert_ok(context, ndlife_world_new(context, tree->dims, twin->oracle.rule, &world));
    assert_ok(context, tree_visit(tree, tree->dims, world_add_strips, world));
    assert_world_matches(context, world, &twin->oracle);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

static void any_root_holds_the_same_cells(void **state) {
    assert_ok(*state, ndlife_set_engine(*state, "hashlife"));
    for (unsigned dims = 2; dims <= TREE_AXES; dims++) {
        struct twin twin = scattered(*state, dims);
        struct tree tree;
        assert_ok(*state, world_get_tree(twin.world, &whole_lattice, *state, &tree));
        const int64_t centres[][TREE_AXES] = {{1, 0, 0, 0}, {-13, 8, 77, 3}, {INT64_MAX, INT64_MIN, 5, -6}, {0}};
        for (size_t i = 0; i < COUNT_OF(centres); i++) {
            assert_ok(*state, tree_centre_on(&tree, centres[i]));
            assert_tree_matches(&twin, &tree);
        }
        tree_free(&tree);
        twin_free(&twin);
    }
}

static void assert_equal_and_free(ndlife_context *context, ndlife_world *tree, ndlife_world *listed) {
    bool are_equal;
    assert_string_equal(ndlife_world_engine(tree), "hashlife");
    assert_ok(context, ndlife_world_equal(tree, listed, &are_equal));
    assert_true(are_equal);
    ndlife_world_free(tree);
    ndlife_world_free(listed);
}

static void a_tree_is_turned_and_cropped_as_a_list_is(void **state) {
    assert_ok(*state, ndlife_set_engine(*state, "hashlife"));
    ndlife_context *plain = context_for("cpu-hash", NULL), *chooser = context_for("auto", NULL);
    for (unsigned dims = 2; dims <= TREE_AXES; dims++) {
        struct twin twin = scattered(*state, dims);
        ndlife_world *tree, *listed;
        ndlife_transform transform = {dims == 2 ? "y,-x" : "-z,x,-y", {INT64_MIN / 2 + 3, -5, dims > 2}};
        assert_ok(chooser, ndlife_world_transform(chooser, twin.world, &transform, &tree));
        assert_ok(plain, ndlife_world_transform(plain, twin.world, &transform, &listed));
        assert_equal_and_free(chooser, tree, listed);
        const int64_t min[] = {-5, INT64_MIN, 0, -1}, max[] = {INT64_MAX, 2, 3, 1};
        assert_ok(chooser, ndlife_world_crop(chooser, twin.world, min, max, &tree));
        assert_ok(plain, ndlife_world_crop(plain, twin.world, min, max, &listed));
        assert_equal_and_free(chooser, tree, listed);
        transform.offset[1] = INT64_MAX;
        transform.turn = NULL;
        assert_fails(chooser, ndlife_world_transform(chooser, twin.world, &transform, &tree), NDLIFE_OUT_OF_RANGE, "");
        twin_free(&twin);
    }
    ndlife_context_free(plain);
    ndlife_context_free(chooser);
}

static void assert_reads_back(const struct twin *twin, const char *path) {
    ndlife_output *output;
    assert_ok(twin->context, ndlife_output_open(twin->context, path, NULL, twin->oracle.dims, &output));
    assert_ok(twin->context, ndlife_output_write(output, twin->world, NULL, NULL));
    assert_ok(twin->context, ndlife_output_commit(output));
    ndlife_output_free(output);
    const char *const engines[][2] = {{"auto", "hashlife"}, {"cpu-hash", "cpu-hash"}};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        ndlife_context *context = context_for(engines[i][0], NULL);
        ndlife_world *world;
        assert_ok(context, ndlife_world_load(context, path, NULL, 0, NULL, &world));
        assert_string_equal(ndlife_world_engine(world), engines[i][1]);
        assert_int_equal(ndlife_world_generation(world), 2);
        assert_world_matches(context, world, &twin->oracle);
        ndlife_world_free(world);
        ndlife_context_free(context);
    }
}

static void trees_read_back_on_any_engine(void **state) {
    assert_ok(*state, ndlife_set_engine(*state, "hashlife"));
    for (unsigned dims = 2; dims <= TREE_AXES; dims++) {
        struct twin twin = scattered(*state, dims);
        for (unsigned end = 0; end < 3; end++) {
            assert_reads_back(&twin, "a.ndl");
            if (dims == 2) assert_reads_back(&twin, "a.mc");
            int64_t edge = end ? INT64_MIN : INT64_MAX;
            twin_add(&twin, (int64_t[]){edge, edge, edge, edge}, 1);
        }
        twin_free(&twin);
    }
}

static void every_engine_writes_the_same_macrocell(void **state) {
    (void)state;
    shell_run("for rule in B3/S23 B2/S34/200; do for e in cpu-tile hashlife; do "
              "ndlife run --soup 90x70 -r $rule -g 30 -e $e --window x=-9:60 -o $e.mc || exit; done; "
              "cmp cpu-tile.mc hashlife.mc || exit; done",
              0);
    shell_run("ndlife convert data/glider.txt a.mc && tail -n +2 a.mc | tr '\\n' '|'", 0);
    assert_holds("out", "#R B3/S23|$$$$$$$.*$|..*$***$|4 0 1 0 2|");
    assert_prints("ndlife convert data/bays-glider.txt a.mc --window z=0 -e hashlife >said && "
                  "ndlife info a.mc --print population",
                  "6\n");
    assert_prints("ndlife convert data/glider.txt a.mc --window x=9:9 >said && ndlife info a.mc --print population",
                  "0\n");
}

static void a_huge_tree_is_never_listed(void **state) {
    (void)state;
    assert_prints(BLOCKS "ndlife run blocks.mc -g 1e12 --checkpoint a.ndl -o b.mc "
                         "--print population",
                  BLOCK_CELLS "\n");
    assert_prints("ndlife run blocks.mc -g 2e12 --checkpoint a.ndl --resume --print generation", "2000000000000\n");
    assert_prints("ndlife info b.mc --orient y,-x --print digest", "null\n");
    assert_prints("ndlife convert a.ndl c.ndl --window x=1: >said && ndlife info c.ndl --print population",
                  "2251799746576384\n");
    assert_prints("ndlife convert a.ndl a.txt --window x=0:7,y=0:7 >said && tail -n +2 a.txt", "0 1\n1 1\n0 2\n1 2\n");
    assert_complains("ndlife convert a.ndl b.txt", 1, "as a tree in a .ndl file");
    assert_complains("ulimit -f 9999; ndlife convert a.ndl b.rle --window y=0:2e6", 1, "as a tree in a .ndl file");
    assert_complains("ndlife info a.ndl -e cpu-tile", 2, BLOCK_CELLS " live cells, more than the memory can hold");
    assert_complains("ndlife identify a.ndl", 1, "would expand a tree");
    assert_complains("ndlife run a.ndl -g 2 --trace t.csv --measure births", 1, "would expand a tree");
    shell_run("test ! -e b.txt -a ! -e b.rle", 0);
}

static void counts_past_64_bits_are_not_misstated(void **state) {
    (void)state;
#define SQUARE "echo 0 0 | ndlife run - -r B1-8/S0-8/3 -g 2^40 -e hashlife "
    assert_prints(SQUARE "--every 2^40 --trace t.csv --print states && tail -n 1 t.csv | cut -d, -f7-",
                  "[null, 0]\n,0\n");
    shell_run(SQUARE "--bin 2^40 --print density_grid", 1);
    assert_holds("err", "one bin passes 64 bits");
}

static void huge_trees_are_compared_as_trees(void **state) {
    assert_ok(*state, ndlife_set_engine(*state, "hashlife"));
    ndlife_world *worlds[3];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_ok(*state, ndlife_world_new(*state, 2, "B1-8/S0-8", &worlds[i]));
        assert_ok(*state, ndlife_world_add(worlds[i], (int64_t[]){i == 2, 0}, 1));
        assert_ok(*state, ndlife_world_step(worlds[i], 77 * i));
        assert_ok(*state, ndlife_world_step(worlds[i], (UINT64_C(1) << 40) - 77 * i));
    }
    bool are_equal;
    for (size_t i = 1; i < COUNT_OF(worlds); i++) {
        assert_ok(*state, ndlife_world_equal(worlds[0], worlds[i], &are_equal));
        assert_int_equal(are_equal, i == 1);
    }
    for (size_t i = 0; i < COUNT_OF(worlds); i++) ndlife_world_free(worlds[i]);
}

/* Each level keeps all its children but the last, so the cube's far corner is empty. */
static void draw_fractal(ndlife_context *context, unsigned dims, unsigned levels, struct image *image) {
    struct tree tree = tree_start(context, dims, 2);
    assert_ok(context, tree_add_leaf(&tree, (uint8_t[TREE_LEAF_CELLS]){1}, &tree.root));
    for (; levels--; tree.level++) {
        uint32_t children[TREE_CHILDREN] = {0};
        for (unsigned i = 0; i < tree_children(&tree); i++)
            if (__builtin_popcount(i) <= 1) children[i] = tree.root;
        assert_ok(context, tree_add_branch(&tree, children, &tree.root));
    }
    assert_true(tree_population(&tree, tree.root) > UINT64_C(1000000000000000));
    ndlife_world *world;
    ndlife_output *output;
    assert_ok(context, ndlife_world_new(context, dims, NULL, &world));
    assert_ok(context, world_set_tree(world, &tree));
    assert_ok(context, ndlife_output_open(context, "a.png", NULL, dims, &output));
    assert_ok(context, ndlife_output_write(output, world, NULL, NULL));
    assert_ok(context, ndlife_output_commit(output));
    image_of_png(image, "a.png");
    ndlife_output_free(output);
    ndlife_world_free(world);
    tree_free(&tree);
}

static void a_quadrillion_cells_are_drawn(void **state) {
    struct image image = {0};
    draw_fractal(*state, 2, 32, &image);
    struct patch patch = coloured_patch(&image);
    int side = patch.width;
    assert_in_range(side, 500, 960);
    assert_true(is_coloured(pixel_at(&image, patch.left + side / 2, patch.top)));
    assert_true(is_coloured(pixel_at(&image, patch.left, patch.top + side / 2)));
    assert_false(is_coloured(pixel_at(&image, patch.left + side / 3, patch.top + side / 3)));
    assert_false(is_coloured(pixel_at(&image, patch.left + 3 * side / 4, patch.top + 3 * side / 4)));
    draw_fractal(*state, 3, 25, &image);
    patch = coloured_patch(&image);
    assert_in_range(patch.count, patch.width * patch.height / 8, patch.width * patch.height * 2 / 3);
    assert_in_range(patch.width, 300, 960);
    image_free(&image);
}

static void auto_takes_a_tree_for_a_long_run(void **state) {
    (void)state;
    assert_prints("ndlife run data/glider.txt -g 1000000000000004 --print min", "[250000000000001, 250000000000001]\n");
    assert_prints("ndlife run data/bays-glider.txt -g 2^50 --print engine", "hashlife\n");
    assert_prints("ndlife run data/glider-4d.txt -g 2^50 --print population", "20\n");
    assert_prints("ndlife run data/acorn.rle -g 1000 --print engine", "cpu-tile\n");
    shell_run("ndlife run data/gosper-gun.rle -g 3e9 --every 1e9 --trace a.csv -o a.mc && cut -d, -f1 a.csv", 0);
    assert_holds("out", "generation\n0\n1000000000\n2000000000\n3000000000\n");
    /* The file is the one that any other engine writes. */
    shell_run(
        "ndlife run data/glider.txt -g 2^40 -o a.ndl && ndlife convert a.ndl b.ndl -e cpu-hash && cmp a.ndl b.ndl", 0);
}

struct watcher {
    ndlife_world *world;
    uint64_t generation; /* of the latest report */
};

static void note_progress(void *user, uint64_t generation, uint64_t population) {
    struct watcher *watcher = user;
    assert_true(population && generation >= watcher->generation);
    watcher->generation = generation;
}

static bool has_left_the_tree(void *user) {
    const struct watcher *watcher = user;
    return strcmp(ndlife_world_engine(watcher->world), "hashlife") != 0;
}

static bool has_progressed(void *user) {
    const struct watcher *watcher = user;
    return watcher->generation > 0;
}

/* Steps a chaotic soup that starts as a tree until it is stopped, and compares it with a plain run. */
static void assert_stops_whole(const char *engine, uint64_t generations, ndlife_cancel_fn *stops) {
    ndlife_context *context = context_for(engine, NULL), *plain = context_for("cpu-tile", NULL);
    shell_run("ndlife run --soup 300x300 -r B2/S -g 0 -o a.mc", 0);
    struct watcher watcher = {0};
    ndlife_world *listed;
    bool are_equal;
    assert_ok(context, ndlife_world_load(context, "a.mc", NULL, 0, NULL, &watcher.world));
    ndlife_set_progress(context, note_progress, &watcher);
    ndlife_set_cancel(context, stops, &watcher);
    assert_fails(context, ndlife_world_step(watcher.world, generations), NDLIFE_CANCELLED, "last finished generation");
    ndlife_set_cancel(context, NULL, NULL);
    assert_ok(plain, ndlife_world_load(plain, "a.mc", NULL, 0, NULL, &listed));
    assert_ok(plain, ndlife_world_step(listed, ndlife_world_generation(watcher.world)));
    assert_ok(plain, ndlife_world_equal(listed, watcher.world, &are_equal));
    assert_true(are_equal);
    ndlife_world_free(listed);
    ndlife_world_free(watcher.world);
    ndlife_context_free(plain);
    ndlife_context_free(context);
}

static void auto_leaves_a_chaotic_tree(void **state) {
    (void)state;
    assert_stops_whole("auto", 20000, has_left_the_tree);
}

static void a_jump_without_end_makes_progress(void **state) {
    (void)state;
    assert_stops_whole("hashlife", UINT64_C(1) << 50, has_progressed);
}

static void a_long_jump_ends_at_the_very_generation(void **state) {
    (void)state;
    /* The two gliders annihilate. */
#define COLLISION(distance)                                                                                            \
    "ndlife run data/glider.txt --place data/glider.txt@" distance ":-x,-y --stop-extinct -g 2^60 "
    assert_prints(
        "echo $(($(" COLLISION("2000000020,2000000022") "--print generation) - "
                                                        "$(" COLLISION("20,22") "-e cpu-hash --print generation)))",
        "4000000000\n");
    shell_run(
        "ndlife run data/glider.txt --place data/glider.txt@9223372036854775000,0 -g 2^40 -e cpu-hash 2>expected; "
        "ndlife run data/glider.txt --place data/glider.txt@9223372036854775000,0 -g 2^40 -e hashlife 2>said; "
        "grep -q 'past the range' said && cmp said expected",
        0);
    assert_prints("ndlife run data/gosper-gun.rle -g 2^40 --stop-above 100 -e hashlife --print generation >a && "
                  "ndlife run data/gosper-gun.rle -g 2^40 --stop-above 100 -e cpu-hash --print generation | cmp - a",
                  "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(any_root_holds_the_same_cells),     scratch_test(a_tree_is_turned_and_cropped_as_a_list_is),
        scratch_test(trees_read_back_on_any_engine),     cli_test(every_engine_writes_the_same_macrocell),
        cli_test(a_huge_tree_is_never_listed),           scratch_test(a_quadrillion_cells_are_drawn),
        cli_test(counts_past_64_bits_are_not_misstated), scratch_test(huge_trees_are_compared_as_trees),
        cli_test(auto_takes_a_tree_for_a_long_run),      cli_test(auto_leaves_a_chaotic_tree),
        cli_test(a_jump_without_end_makes_progress),     cli_test(a_long_jump_ends_at_the_very_generation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
