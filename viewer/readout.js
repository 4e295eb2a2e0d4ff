// The words round the picture: the world's figures, what the picture shows, and the key to its colours.
import {isSummed} from "./decode.js";
import {element, on, setText, show, showMessage} from "./dom.js";
import {axisName, countText, covers, indices, parseBox} from "./lattice.js";
import {rampFor} from "./theme.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

/**
 * How the picture differs from all the world's cells.
 * @param {Viewer} viewer
 */
export function describePicture(viewer) {
    const {view, voxels, camera} = viewer.stage, {axes, slice} = viewer.look, notes = [];
    if (!view || !voxels) return [];
    if (viewer.isRefused) return ["this view cannot be shown"];
    if (view.peak) notes.push(`densities in bins of ${axes.map(() => countText(view.side)).join(" × ")} cells`);
    const summed =
        indices(viewer.dims).filter(axis => isSummed(view, axis) || (!axes.includes(axis) && slice[axis] === null));
    const cuts =
        viewer.hiddenAxes.filter(axis => !summed.includes(axis)).map(axis => `${axisName(axis)} = ${slice[axis]}`);
    const list = (/** @type {string[]} */ parts) =>
        (parts.length > 4 ? [...parts.slice(0, 3), "…"] : parts).join(", ");
    if (cuts.length) notes.push(`slice ${list(cuts)}`);
    if (summed.length) notes.push(`projected along ${list(summed.map(axisName))}`);
    const isPart = view.bounds && view.world.bounds && !covers(view.bounds, parseBox(view.world.bounds));
    if (isPart && !cuts.length && !camera.isFlat) notes.push("part of the world");
    if (!voxels.count) notes.push(view.world.population === "0" ? "extinct" : "no cells here");
    return notes;
}

/**
 * The figures are those of the picture, which may be behind the status.
 * @param {Viewer} viewer
 */
function showFigures({stage, status, settings}) {
    const world = stage.view?.world ?? status.world;
    setText("title", settings.caption || world.rule);
    setText("subtitle", `${settings.caption ? `${world.rule} · ` : ""}${world.dims}D`);
    element("title", HTMLElement).title = status.words;
    document.title = `${settings.caption || world.rule} · ndlife`;
    setText("generation", countText(BigInt(world.generation)));
    setText("population", countText(BigInt(world.population)));
    element("population", HTMLElement).title = world.population;
    setText("engine", world.engine);
    element("engine", HTMLElement).title = status.device;
}

/** @param {import("./stage.js").Stage} stage */
function showKey({voxels, theme}) {
    if (!voxels) return;
    show("key", Boolean(voxels.count && voxels.key.title && voxels.key.low !== voxels.key.high));
    setText("key-title", voxels.key.title);
    setText("key-low", voxels.key.low.replace("-", "−"));
    setText("key-high", voxels.key.high.replace("-", "−"));
    element("key-ramp", HTMLElement).style.background = `linear-gradient(to right, ${rampFor(theme, voxels.key)})`;
}

/** @param {Viewer} viewer */
export function setUpReadout(viewer) {
    on("message", "click", () => showMessage(""));
    on("find", "click", () => viewer.findCells());
    viewer.addEventListener("change", () => {
        showFigures(viewer);
        showKey(viewer.stage);
        if (!viewer.stage.voxels) return;
        setText("notes", describePicture(viewer).join(" · "));
        const hasCellsElsewhere = !viewer.stage.voxels.count && viewer.status.world.bounds !== null;
        show("find", hasCellsElsewhere && !viewer.isDrawing && !viewer.isRefused);
    });
}
