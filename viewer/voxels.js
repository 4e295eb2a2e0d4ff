// From a view to the cubes that are drawn: those in the slice, behind the cut, and not buried among others.
import {colourItems} from "./colouring.js";
import {offsetsFrom} from "./decode.js";
import {roundDown} from "./lattice.js";
import {boundsOf, findNeighbours} from "./neighbours.js";

/** @typedef {import("./decode.js").View} View */

/**
 * What is shown of a world, and how.
 * @typedef {object} Look
 * @property {number[]} axes One to three.
 * @property {(?bigint)[]} slice Where each other axis is cut; null projects along it.
 * @property {?{normal: number[], point: bigint[]}} cut Along the shown axes. What the normal points to is hidden.
 * @property {import("./colouring.js").Colouring} colouring
 * @property {number} leastLevel Thinner bins are hidden.
 */

/**
 * @typedef {object} Voxels
 * @property {bigint[]} anchor A cell near the camera, on the shown axes, so that floats are exact where it looks.
 * @property {number} side In cells.
 * @property {number} count
 * @property {Float32Array} positions Of the lowest corners: three numbers each, in sides from the anchor.
 * @property {Uint16Array} neighbours Three planes of nine bits each.
 * @property {Uint8Array} tones
 * @property {number} shadedRadius How far from the anchor the neighbours are known, in sides.
 * @property {import("./colouring.js").Key} key
 */

/** @param {View} view @param {number} axis @param {bigint} coordinate @param {Uint8Array} isHidden */
function hideOffSlice(view, axis, coordinate, isHidden) {
    if (!view.columns[axis]) {
        if (view.bounds && (coordinate < view.bounds.min[axis] || coordinate > view.bounds.max[axis])) isHidden.fill(1);
        return;
    }
    const offsets = offsetsFrom(view, axis, view.origin[axis] + roundDown(coordinate - view.origin[axis], view.side));
    for (let i = 0; i < offsets.length; i++)
        if (offsets[i]) isHidden[i] = 1;
}

/**
 * The indices of the items to draw.
 * @param {View} view @param {Look} look
 */
function selectItems(view, look) {
    const isHidden = new Uint8Array(view.values.length), cut = look.axes.length === 3 ? look.cut : null;
    look.slice.forEach((coordinate, axis) => {
        if (coordinate !== null && !look.axes.includes(axis)) hideOffSlice(view, axis, coordinate, isHidden);
    });
    if (cut) {
        const [x, y, z] = look.axes.map((axis, i) => offsetsFrom(view, axis, cut.point[i])), [a, b, c] = cut.normal;
        const toMiddle = (a + b + c) * Number(view.side - 1n) / 2;
        for (let i = 0; i < x.length; i++)
            if (a * x[i] + b * y[i] + c * z[i] + toMiddle > 0) isHidden[i] = 1;
    }
    const items = new Uint32Array(isHidden.length), least = view.peak ? look.leastLevel : 0;
    let count = 0;
    for (let i = 0; i < items.length; i++)
        if (!isHidden[i] && view.values[i] >= least) items[count++] = i;
    return items.subarray(0, count);
}

/**
 * Keeps those that pass a test, in the same arrays.
 * @param {Voxels} voxels @param {(index: number) => boolean} isKept @returns {Voxels}
 */
function filtered(voxels, isKept) {
    const {positions, neighbours, tones} = voxels;
    let count = 0;
    for (let i = 0; i < voxels.count; i++) {
        if (!isKept(i)) continue;
        for (let k = 0; k < 3; k++) {
            positions[3 * count + k] = positions[3 * i + k];
            neighbours[3 * count + k] = neighbours[3 * i + k];
        }
        tones[count++] = tones[i];
    }
    return {
        ...voxels,
        count,
        positions: positions.subarray(0, 3 * count),
        neighbours: neighbours.subarray(0, 3 * count),
        tones: tones.subarray(0, count),
    };
}

/**
 * A projection can put thousands of cubes in each place. Where they are crowded, only the highest tone is kept.
 * @param {Voxels} voxels
 */
function withoutRepeats(voxels) {
    const {positions, tones, count} = voxels, {low, high} = boundsOf(positions);
    const [width, depth, height] = high.map((most, k) => most - low[k] + 1);
    if (!count || width * depth * height > 4 * count) return voxels;
    const placeOf = (/** @type {number} */ i) =>
        positions[3 * i] - low[0] + width * (positions[3 * i + 1] - low[1] + depth * (positions[3 * i + 2] - low[2]));
    const best = new Int32Array(width * depth * height).fill(-1);
    for (let i = 0; i < count; i++) {
        const place = placeOf(i);
        if (best[place] < 0 || tones[i] > tones[best[place]]) best[place] = i;
    }
    return filtered(voxels, i => best[placeOf(i)] === i);
}

/** @param {Voxels} voxels */
function withoutBuried(voxels) {
    const MIDDLE = 0b000010000, CROSS = 0b010111010, planes = voxels.neighbours;
    const isBuried = (/** @type {number} */ at) =>
        planes[at] & planes[at + 2] & MIDDLE && (planes[at + 1] & CROSS) === CROSS;
    return filtered(voxels, i => !isBuried(3 * i));
}

/** @param {View} view @param {Look} look @param {bigint[]} centre The camera's cell. @returns {Voxels} */
export function makeVoxels(view, look, centre) {
    const items = selectItems(view, look), count = items.length, side = Number(view.side);
    const anchor = look.axes.map(axis => view.origin[axis] + roundDown(centre[axis] - view.origin[axis], view.side));
    const positions = new Float32Array(3 * count), neighbours = new Uint16Array(3 * count);
    look.axes.forEach((axis, k) => {
        const offsets = offsetsFrom(view, axis, anchor[k]);
        for (let i = 0; i < count; i++) positions[3 * i + k] = offsets[items[i]] / side;
    });
    const all = {anchor, side, count, positions, neighbours, shadedRadius: Infinity, ...colourItems(view, look, items)};
    const isProjected = look.slice.some((coordinate, axis) => coordinate === null && !look.axes.includes(axis));
    const voxels = isProjected ? withoutRepeats(all) : all;
    if (look.axes.length < 3) return voxels;
    return withoutBuried({...voxels, shadedRadius: findNeighbours(voxels.positions, voxels.neighbours)});
}
