// The box that is drawn round a world, and that the camera fits. It changes seldom, so that the picture keeps still.
import {covers, greater, indices, longestSide, parseBox, withinLattice} from "./lattice.js";

/** @typedef {import("./lattice.js").Box} Box */

const LEAST_SIDE = 12n, SHORT_GRID = 128n;

/**
 * @param {?Box} last
 * @param {import("./decode.js").Header} world
 * @param {?Box} runBounds Of all generations, if they are known.
 * @returns {Box}
 */
export function nextExtent(last, world, runBounds) {
    const origin = indices(world.dims).map(() => 0n);
    const cells = runBounds ?? (world.bounds && parseBox(world.bounds)) ?? last ?? {min: origin, max: origin};
    const longest = longestSide(cells);
    if (last && covers(last, cells) && longestSide(last) <= 4n * longest + 2n * SHORT_GRID) return last;
    const margin = greater(last ? longest / 10n + 2n : 1n, (LEAST_SIDE - longest) / 2n);
    const ends = world.grid.map(BigInt).map((side, axis) => {
        const showsGrid = side && (side <= SHORT_GRID || side <= 8n * longest);
        return showsGrid ? [-(side / 2n), (side - 1n) / 2n] : [cells.min[axis] - margin, cells.max[axis] + margin];
    });
    return {min: ends.map(([min]) => withinLattice(min)), max: ends.map(([, max]) => withinLattice(max))};
}
