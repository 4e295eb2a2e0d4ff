// Steps a 2D world with lifelib's tile algorithm, and prints the seconds and the population.
//   lifelib_peer RULE GENERATIONS < CELLS, where CELLS are pairs of binary int64
#include "upattern.h"

#include <chrono>
#include <cstdio>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    std::vector<apg::bitworld> planes(1);
    for (int64_t cell[2]; std::fread(cell, sizeof cell, 1, stdin);) planes[0].setcell(cell[0], cell[1], true);
#ifdef __AVX512F__
    apg::upattern<apg::VTile44, 28, 44> world;
#else
    apg::upattern<apg::VTile28, 28, 28> world;
#endif
    world.insertPattern(planes);
    auto start = std::chrono::steady_clock::now();
    world.advance(apg::rule2int(argv[1]), 0, std::stoull(argv[2]));
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::printf("%f %d\n", seconds.count(), world.totalPopulation());
}
