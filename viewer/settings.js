// The options that the page was written with, as host/formats/page/page.c states them.
import {fromBase64} from "./decode.js";
import {element} from "./dom.js";

/**
 * @typedef {object} Settings
 * @property {boolean} isRecording
 * @property {number} stride A recording keeps one in so many of its run's frames.
 * @property {number[]} axes None for the default.
 * @property {import("./colouring.js").Colouring} colour
 * @property {number} azimuth
 * @property {number} elevation
 * @property {number} speed
 * @property {number} turns A second.
 * @property {boolean} flat
 * @property {boolean} dark
 * @property {boolean} bare
 * @property {string} caption
 */

/** @returns {Settings} */
export function readSettings() {
    const settings = JSON.parse(element("settings", HTMLScriptElement).text);
    const caption = new TextDecoder().decode(fromBase64(settings.caption));
    return {...settings, caption, isRecording: settings.stride > 0};
}
