/* Any number of ranks gives the search of one process. */
#include "mpi/suite.h"

#define SOUPS "search --soup 8x8 --symmetry mirror-x "

void searches_share_out_their_seeds(void **state) {
    (void)state;
    shell_run("ndlife " SOUPS "--seeds 1:300 -o whole.json -o whole.png && ndlife " SOUPS "--seeds 3:200 -o a.json", 0);
    shell_run(on_ranks(3, SOUPS "--seeds 1:300 --checkpoint a.json --resume"), 0);
    shell_run(on_ranks(2, SOUPS "--seeds 1:300 -o b.json -o b.png"), 0);
    shell_run("cmp whole.json a.json && cmp whole.json b.json && cmp whole.png b.png", 0);
}
