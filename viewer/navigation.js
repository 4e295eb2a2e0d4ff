// The wheel, double clicks and keys. Dragging and pinching are the camera's own.
import {attempt, element, on, setText} from "./dom.js";
import {axisName} from "./lattice.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const KEY_PIXELS = 48, KEY_DEGREES = 7.5, KEY_ZOOM = 1.5;

/**
 * Zooming in on cubes also moves the centre to their depth, so that they stay in view.
 * @param {Viewer} viewer @param {WheelEvent} event
 */
function zoomByWheel({stage}, event) {
    const camera = stage.camera, [right, up] = stage.pointerPlace(event);
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 40 * event.deltaY;
    const cube = pixels < 0 && !camera.isFlat ? stage.pick(event) : null;
    if (cube) camera.move(camera.toScene(0, 0, camera.toScreen(cube)[2]));
    camera.zoom(2 ** (-pixels / (event.ctrlKey ? 70 : 300)), camera.toScene(right, up)); // a trackpad's pinch has Ctrl
}

/** @param {Viewer} viewer @param {MouseEvent} event */
function showPointedCell({stage}, event) {
    const camera = stage.camera, [right, up] = stage.pointerPlace(event);
    const point = camera.isFlat ? camera.toScene(right, up) : event.buttons ? null : stage.pick(event);
    const parts = point ? camera.axes.map((axis, k) => `${axisName(axis)} ${camera.coordinateAt(axis, point[k])}`) : [];
    setText("pointer", parts.join("  "));
}

/** @param {Viewer} viewer @param {boolean} isShifted @returns {Record<string, () => unknown>} */
function actionsOfKeys(viewer, isShifted) {
    const camera = viewer.stage.camera;
    const press = (/** @type {string} */ id) => () => element(id, HTMLElement).click();
    /** @param {number} right @param {number} up */
    const arrow = (right, up) => () => camera.isFlat || isShifted
                                           ? camera.move(camera.toScene(KEY_PIXELS * right, KEY_PIXELS * up))
                                           : camera.orbit(KEY_DEGREES * right, KEY_DEGREES * up);
    const nextSlice = (/** @type {bigint} */ step) => () => {
        const axis = viewer.hiddenAxes.find(each => viewer.look.slice[each] !== null);
        if (axis !== undefined) viewer.setSlice(axis, (viewer.look.slice[axis] ?? 0n) + step);
    };
    return {
        " ": press("play"),
        ".": press("step"),
        ",": press("back"),
        "r": press("rewind"),
        "f": press("fit"),
        "+": press("zoom-in"),
        "=": press("zoom-in"),
        "-": press("zoom-out"),
        "[": nextSlice(-1n),
        "]": nextSlice(1n),
        "ArrowLeft": arrow(-1, 0),
        "ArrowRight": arrow(1, 0),
        "ArrowUp": arrow(0, 1),
        "ArrowDown": arrow(0, -1),
    };
}

/**
 * Selects the controls that have their own use for a key.
 * @param {string} key
 */
function controlsThatTake(key) {
    const typed = "input:not([type]), select, textarea";
    if (key === " ") return `${typed}, button, summary, [type=checkbox]`;
    return key.startsWith("Arrow") ? `${typed}, [type=range]` : typed;
}

/** @param {Viewer} viewer @param {KeyboardEvent} event */
function handleKey(viewer, event) {
    const isTaken = event.target instanceof Element && event.target.matches(controlsThatTake(event.key));
    const action = actionsOfKeys(viewer, event.shiftKey)[event.key];
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    attempt(action);
}

/** @param {Viewer} viewer */
export function setUpNavigation(viewer) {
    const stage = viewer.stage, {camera, canvas} = stage;
    canvas.addEventListener("wheel", event => {
        event.preventDefault();
        event.stopImmediatePropagation(); // the camera's own would zoom on the centre, by a fixed step
        zoomByWheel(viewer, event);
    }, {capture: true, passive: false});
    canvas.addEventListener("dblclick", event => {
        const cube = viewer.isDrawing ? null : stage.pick(event);
        if (!cube) return;
        camera.move(cube);
        camera.zoom(4);
    });
    canvas.addEventListener("pointermove", event => showPointedCell(viewer, event));
    canvas.addEventListener("pointerleave", () => setText("pointer", ""));
    document.addEventListener("keydown", event => handleKey(viewer, event));
    document.addEventListener("click", event => { // so that space plays, and does not repeat the click
        const focused = document.activeElement;
        if (event.detail && focused instanceof HTMLElement && focused.matches("button, summary, [type=checkbox]"))
            focused.blur();
    });
    on("zoom-in", "click", () => camera.zoom(KEY_ZOOM));
    on("zoom-out", "click", () => camera.zoom(1 / KEY_ZOOM));
    on("fit", "click", () => viewer.fit());
    viewer.addEventListener("change", () => element("fit", HTMLElement).ariaPressed = `${camera.follows}`);
}
