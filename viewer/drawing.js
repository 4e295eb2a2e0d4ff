// Toggling the cells of a slice. A stroke sets every cell that it crosses to the opposite of the first.
import {offsetsFrom} from "./decode.js";
import {attempt, element, on, showError} from "./dom.js";
import {axisName, windowText, withinLattice} from "./lattice.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const LEAST_CELL_PIXELS = 3;

/** @param {Viewer} viewer @param {number[]} place In pixels, right of the centre and above it. */
function cellAt({stage, look}, [right, up]) {
    const camera = stage.camera, point = camera.toScene(right, up);
    return look.slice.map((coordinate, axis) => {
        if (look.axes.includes(axis)) return camera.coordinateAt(axis, point[look.axes.indexOf(axis)]);
        if (coordinate === null) throw new Error(`to draw, choose one slice of ${axisName(axis)}`);
        return coordinate;
    });
}

/** @param {import("./decode.js").View} view @param {bigint[]} cell */
function holds(view, cell) {
    const offsets = cell.map((coordinate, axis) => offsetsFrom(view, axis, coordinate));
    return view.values.some((_, i) => offsets.every(column => !column[i]));
}

/** @param {Viewer} viewer @param {PointerEvent} start */
async function drawStroke(viewer, start) {
    const stage = viewer.stage, {camera, canvas, view} = stage;
    if (!view || view.peak || camera.scale > 1 / LEAST_CELL_PIXELS)
        throw new Error("to draw, zoom in until the cells show");
    let last = stage.pointerPlace(start), sent = Promise.resolve();
    const alive = holds(view, cellAt(viewer, last)) ? "0" : "1", done = new Set(), stroke = new AbortController();
    /** @param {number[]} place */
    const paint = place => {
        const cell = cellAt(viewer, place), window = windowText({min: cell, max: cell});
        if (done.has(window)) return;
        done.add(window);
        if (cell.some(coordinate => withinLattice(coordinate) !== coordinate)) return;
        sent = sent.then(() => viewer.command("cell", {window, alive})).catch(showError);
    };
    camera.follows = false;
    canvas.setPointerCapture(start.pointerId);
    paint(last);
    canvas.addEventListener("pointermove", event => {
        const next = stage.pointerPlace(event);
        const steps = Math.ceil(2 * camera.scale * Math.hypot(next[0] - last[0], next[1] - last[1]));
        for (let i = 1; i <= steps; i++) paint(last.map((from, k) => from + (next[k] - from) * i / steps));
        last = next;
    }, {signal: stroke.signal});
    await new Promise(resolve => { // a second finger begins a pinch
        for (const type of ["lostpointercapture", "pointerdown"])
            canvas.addEventListener(type, resolve, {signal: stroke.signal});
    });
    stroke.abort();
    await sent;
}

/** @param {Viewer} viewer */
export function setUpDrawing(viewer) {
    const canvas = viewer.stage.canvas;
    on("draw", "click", () => {
        viewer.isDrawing = !viewer.isDrawing;
        viewer.showAxes(viewer.look.axes.slice(0, 2));
    });
    viewer.addEventListener("axes", () => {
        element("draw", HTMLElement).ariaPressed = `${viewer.isDrawing}`;
        canvas.classList.toggle("drawing", viewer.isDrawing);
    });
    canvas.addEventListener("pointerdown", event => {
        if (viewer.isDrawing && event.isPrimary && !event.button) attempt(() => drawStroke(viewer, event));
    });
}
