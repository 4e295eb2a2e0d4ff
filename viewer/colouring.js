// What colour shows: each item gets a tone from 0 to 255, and the key says what the two ends mean.
import {offsetsFrom} from "./decode.js";
import {amountText, axisName, middleOf, parseBox} from "./lattice.js";

/** @typedef {import("./decode.js").View} View */
/** @typedef {"auto" | "state" | "distance" | number} Colouring A number is an axis. */
/** @typedef {{title: string, low: string, high: string, isPosition: boolean}} Key No title if all look the same. */

const LIVE_TONE = 215, FIRST_DYING_TONE = 130;
/** The count of a bin stops here. */
const MOST_COUNT = 2n ** 64n - 1n;

/** @param {number} state @param {number} states */
function toneOfState(state, states) {
    if (state === 1) return LIVE_TONE;
    return states > 3 ? FIRST_DYING_TONE * (states - 1 - state) / (states - 3) : 0;
}

/** @param {View} view @param {Uint32Array} items */
function byValue(view, items) {
    const states = view.world.states, tones = new Uint8Array(items.length);
    const table = new Uint8Array(256).map((_, value) => view.peak ? value : toneOfState(value, states));
    for (let i = 0; i < items.length; i++) tones[i] = table[view.values[items[i]]];
    const peak = `${view.peak === MOST_COUNT ? "≥ " : ""}${amountText(Number(view.peak))}`;
    const key = view.peak ? {title: "cells in a bin", low: "1", high: peak}
                          : {title: states > 2 ? "state" : "", low: `${states - 1}`, high: "live"};
    return {tones, key: {...key, isPosition: false}};
}

/**
 * Spreads the tones over the values that the items have.
 * @param {Float64Array} values @param {Uint32Array} items
 */
function spread(values, items) {
    let low = Infinity, high = -Infinity;
    for (let i = 0; i < items.length; i++) {
        low = Math.min(low, values[items[i]]);
        high = Math.max(high, values[items[i]]);
    }
    const tones = new Uint8Array(items.length).fill(128);
    for (let i = 0; i < items.length && high > low; i++) tones[i] = 255 * (values[items[i]] - low) / (high - low);
    return {tones, low, high};
}

/** @param {View} view @param {number} axis @param {Uint32Array} items */
function byAxis(view, axis, items) {
    const origin = view.origin[axis], {tones, low, high} = spread(offsetsFrom(view, axis, origin), items);
    const key = {title: axisName(axis), low: `${origin + BigInt(low)}`, high: `${origin + BigInt(high)}`};
    return {tones, key: {...key, isPosition: true}};
}

/** @param {View} view @param {import("./lattice.js").Box} bounds @param {Uint32Array} items */
function byDistance(view, bounds, items) {
    const distances = new Float64Array(view.values.length);
    middleOf(bounds).forEach((middle, axis) => {
        if (!view.columns[axis]) return;
        const offsets = offsetsFrom(view, axis, middle);
        const toMiddle = Number(view.side - (bounds.max[axis] - bounds.min[axis] + 1n) % 2n) / 2;
        for (let i = 0; i < offsets.length; i++) distances[i] += (offsets[i] + toMiddle) ** 2;
    });
    for (let i = 0; i < distances.length; i++) distances[i] = Math.sqrt(distances[i]);
    const {tones, low, high} = spread(distances, items);
    return {tones, key: {title: "distance", low: amountText(low), high: amountText(high), isPosition: true}};
}

/**
 * @param {View} view @param {import("./voxels.js").Look} look @param {Uint32Array} items
 * @returns {{tones: Uint8Array, key: Key}}
 */
export function colourItems(view, look, items) {
    const showsHeight = look.axes.length === 3 && view.world.states === 2 && !view.peak;
    const by = look.colouring === "auto" ? (showsHeight ? look.axes[2] : "state") : look.colouring;
    if (by === "state" || !items.length || !view.world.bounds) return byValue(view, items);
    return by === "distance" ? byDistance(view, parseBox(view.world.bounds), items) : byAxis(view, by, items);
}
