// Saving a picture or the world, as downloads. The server writes no file.
import {element, make, on} from "./dom.js";
import {countText, windowText} from "./lattice.js";
import {describePicture} from "./readout.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const CAPTION_MARGIN = 16, KEEP_MS = 60000;

/** @param {Blob} blob @param {string} name */
function download(blob, name) {
    const href = URL.createObjectURL(blob);
    make("a", {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

/** @param {Viewer} viewer @param {CanvasRenderingContext2D} context @param {import("./decode.js").Header} world */
function writeCaption(viewer, context, world) {
    const {theme, camera} = viewer.stage, width = camera.width - 2 * CAPTION_MARGIN;
    const figures =
        `generation ${countText(BigInt(world.generation))} · population ${countText(BigInt(world.population))}`;
    Object.assign(context, {font: `600 15px ${theme.font}`, fillStyle: theme.text, textBaseline: "top"});
    context.fillText(viewer.settings.caption || `${world.rule} · ${figures}`, CAPTION_MARGIN, CAPTION_MARGIN, width);
    Object.assign(context, {font: `12px ${theme.font}`, fillStyle: theme.faint});
    context.fillText([`${world.dims}D`, ...describePicture(viewer)].join(" · "), CAPTION_MARGIN, CAPTION_MARGIN + 22,
                     width);
}

/**
 * WebGL keeps its pixels only until they are shown, so they are drawn again.
 * @param {Viewer} viewer
 */
async function savePicture(viewer) {
    const stage = viewer.stage, {width, height} = stage.canvas, world = stage.view?.world ?? viewer.status.world;
    const picture = make("canvas", {width, height});
    const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
    stage.draw();
    for (const layer of [stage.backdrop, stage.canvas]) context.drawImage(layer, 0, 0, width, height);
    context.scale(width / stage.camera.width, height / stage.camera.height);
    if (stage.showsBox) writeCaption(viewer, context, world);
    download(await new Promise(resolve => picture.toBlob(blob => blob && resolve(blob))),
             `generation-${world.generation}.png`);
}

/** @param {Viewer} viewer @param {import("./live_source.js").LiveSource} source */
async function saveWorld(viewer, source) {
    const format = element("format", HTMLSelectElement).value;
    const window = element("in-view", HTMLInputElement).checked ? windowText(viewer.stage.visibleBox()) : "";
    download(await (await source.request("file", {format, window})).blob(), `world.${format}`);
}

/** @param {Viewer} viewer @param {?import("./live_source.js").LiveSource} source Null for a recording. */
export function setUpSaving(viewer, source) {
    on("save-picture", "click", () => savePicture(viewer));
    if (source) on("save-world", "click", () => saveWorld(viewer, source));
}
