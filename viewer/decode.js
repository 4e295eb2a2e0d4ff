// Reads a view, as host/formats/page/view.c writes it.
import {indices, parseBox} from "./lattice.js";

/** @typedef {import("./lattice.js").Box} Box */
/** @typedef {import("./lattice.js").BoxText} BoxText */

/**
 * @typedef {object} Header
 * @property {number} dims
 * @property {number} states
 * @property {string} rule
 * @property {string} engine
 * @property {string} generation
 * @property {string} population
 * @property {string[]} grid
 * @property {?BoxText} bounds
 * @property {CellLayout | DensityLayout} layout
 */
/** @typedef {{kind: "cells", bounds: ?BoxText, widths: string[]}} CellLayout */
/**
 * @typedef {{kind: "density", bounds: BoxText, origin: string[], sides: string[], lengths: string[], peak: string}}
 *     DensityLayout
 */

/**
 * The items' offsets from the origin along one axis, in sides.
 * @typedef {{low: Uint32Array, high: ?Uint32Array}} Column
 */

/**
 * A list of items: the cells, or the bins that hold any.
 * @typedef {object} View
 * @property {Header} world
 * @property {?Box} bounds Of the cells in the view.
 * @property {bigint} side Of an item.
 * @property {bigint} peak The most cells in a bin; 0 if the items are cells.
 * @property {bigint[]} origin
 * @property {(?Column)[]} columns Null on an axis that does not tell the items apart.
 * @property {Uint8Array} values A cell's state, or a bin's level.
 */

const NEWLINE = 10;

/** @param {Uint8Array} bytes @returns {Header} */
export function readHeader(bytes) {
    return JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(NEWLINE))));
}

/** @param {string} text */
export function fromBase64(text) {
    const characters = atob(text), bytes = new Uint8Array(characters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
    return bytes;
}

/** @param {Uint8Array} planes @param {number} count @param {number} width @returns {Column} */
function readColumn(planes, count, width) {
    const low = new Uint32Array(count), high = width > 4 ? new Uint32Array(count) : null;
    for (let plane = 0; plane < width; plane++) {
        const words = high && plane >= 4 ? high : low, shift = 8 * (plane % 4);
        for (let i = 0, byte = 0; i < count; i++) {
            byte = (byte + planes[plane * count + i]) & 255;
            words[i] |= byte << shift;
        }
    }
    return {low, high};
}

/** @param {CellLayout} layout @param {Uint8Array} bytes */
function readCells(layout, bytes) {
    const widths = layout.widths.map(Number), count = bytes.length / widths.reduce((sum, width) => sum + width, 1);
    let plane = 1;
    const columns = widths.map(width => {
        plane += width;
        return width ? readColumn(bytes.subarray((plane - width) * count), count, width) : null;
    });
    const origin = (layout.bounds?.min ?? widths.map(() => "0")).map(BigInt);
    return {side: 1n, peak: 0n, origin, columns, values: bytes.subarray(0, count)};
}

/** @param {DensityLayout} layout @param {Uint8Array} levels */
function readBins(layout, levels) {
    const bins = new Uint32Array(levels.length), values = new Uint8Array(levels.length);
    let count = 0, stride = 1;
    for (let bin = 0; bin < levels.length; bin++) {
        bins[count] = bin;
        values[count] = levels[bin];
        if (levels[bin]) count++;
    }
    const columns = indices(layout.sides.length).map(axis => {
        if (layout.sides[axis] === "0") return null;
        const length = Number(layout.lengths[axis]), low = new Uint32Array(count);
        for (let i = 0; i < count; i++) low[i] = (bins[i] / stride | 0) % length;
        stride *= length;
        return {low, high: null};
    });
    const side = BigInt(layout.sides.find(text => text !== "0") ?? 1), origin = layout.origin.map(BigInt);
    return {side, peak: BigInt(layout.peak), origin, columns, values: values.subarray(0, count)};
}

/** @param {Uint8Array} bytes @returns {Promise<View>} */
export async function decodeView(bytes) {
    const world = readHeader(bytes), layout = world.layout;
    const packed = new Blob([bytes.subarray(bytes.indexOf(NEWLINE) + 1)]).stream();
    const body = new Uint8Array(await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
    const items = layout.kind === "cells" ? readCells(layout, body) : readBins(layout, body);
    return {world, bounds: layout.bounds && parseBox(layout.bounds), ...items};
}

/**
 * How far each item's lowest corner lies past a coordinate, in cells. It is exact for those within 2^53.
 * @param {View} view @param {number} axis @param {bigint} from
 */
export function offsetsFrom(view, axis, from) {
    const offsets = new Float64Array(view.values.length), column = view.columns[axis], start = view.origin[axis] - from;
    if (!column) return offsets.fill(Number(start));
    const {low, high} = column, side = Number(view.side);
    const startLow = Number(start & 0xffffffffn), startHigh = Number(start >> 32n);
    for (let i = 0; i < offsets.length; i++)
        offsets[i] = ((high ? high[i] : 0) + startHigh) * 2 ** 32 + (low[i] * side + startLow);
    return offsets;
}

/**
 * Whether the view has lost the cells' places along an axis, as a density grid does past its own axes.
 * @param {View} view @param {number} axis
 */
export function isSummed(view, axis) {
    return !view.columns[axis] && view.bounds?.min[axis] !== view.bounds?.max[axis];
}
