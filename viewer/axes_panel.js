// Choosing the axes to show, where the others are sliced, and where the camera looks.
import {isSummed} from "./decode.js";
import {attempt, element, make, on, setValue, show} from "./dom.js";
import {axisName, greater, indices, lesser, parseCoordinate} from "./lattice.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const MOST_SLIDER_STEPS = 1000n, CELL_PIXELS = 12;

/**
 * Choosing an axis that is shown already swaps the two.
 * @param {Viewer} viewer @param {number} k
 */
function axisChooser(viewer, k) {
    const axes = viewer.look.axes, role = (axes.length < 3 ? ["across", "down"] : ["across", "deep", "up"])[k];
    const options = indices(viewer.dims).map(axis => make("option", {selected: axis === axes[k]}, axisName(axis)));
    const select = make("select", {id: `axis-${k}`}, ...options);
    select.onchange = () => {
        const chosen = select.selectedIndex;
        viewer.showAxes(axes.map((axis, i) => i === k ? chosen : axis === chosen ? axes[k] : axis));
        element(select.id, HTMLElement).focus();
    };
    return make("label", {}, role, select);
}

/**
 * Returns the row, and a function that brings it up to date.
 * @param {Viewer} viewer @param {number} axis
 */
function sliceRow(viewer, axis) {
    const name = axisName(axis);
    const slider = make("input", {type: "range", id: `slider-${name}`, ariaLabel: `Slice of ${name}`});
    const field = make("input", {id: `slice-${name}`, ariaLabel: `Value of ${name}`});
    const all = make("input", {type: "checkbox", id: `all-${name}`});
    const range = () => {
        const extent = viewer.stage.extent, min = extent?.min[axis] ?? 0n;
        const span = greater((extent?.max[axis] ?? 0n) - min, 1n);
        return {min, span, steps: lesser(span, MOST_SLIDER_STEPS)};
    };
    slider.oninput = () => {
        const {min, span, steps} = range();
        viewer.setSlice(axis, min + span * BigInt(slider.value) / steps);
    };
    field.onchange = () => attempt(() => viewer.setSlice(axis, parseCoordinate(field.value)));
    all.onchange = () => attempt(() => viewer.setSlice(axis, all.checked ? null : parseCoordinate(field.value || "0")));
    const update = () => {
        const {min, span, steps} = range(), coordinate = viewer.look.slice[axis], view = viewer.stage.view;
        all.disabled = viewer.settings.isRecording && view !== null && isSummed(view, axis);
        slider.disabled = field.disabled = all.checked = all.disabled || coordinate === null;
        slider.max = `${steps}`;
        if (coordinate === null) return;
        setValue(slider, `${((coordinate - min) * steps + span - 1n) / span}`);
        setValue(field, `${coordinate}`);
    };
    const project = make("label", {title: `Project along ${name}`}, all, "all");
    return {row: make("div", {className: "slice"}, make("i", {}, name), slider, field, project), update};
}

/** @param {Viewer} viewer @param {string} text */
function goTo(viewer, text) {
    const camera = viewer.stage.camera, cell = text.split(/[\s,;()[\]]+/).filter(Boolean).map(parseCoordinate);
    if (cell.length !== viewer.dims) throw new Error(`a cell of this world has ${viewer.dims} coordinates`);
    viewer.lookAt({min: cell, max: cell});
    camera.zoom(camera.scale * CELL_PIXELS);
}

/** @param {Viewer} viewer */
export function setUpAxesPanel(viewer) {
    const centre = element("centre", HTMLInputElement), {look, stage} = viewer;
    /** @type {ReturnType<typeof sliceRow>[]} */
    let rows = [];
    on("flat", "click", () => viewer.showAxes([...look.axes, ...viewer.hiddenAxes].slice(0, 2)));
    on("solid", "click", () => viewer.showAxes([...look.axes, ...viewer.hiddenAxes].slice(0, 3)));
    on("centre-form", "submit", () => goTo(viewer, centre.value));
    viewer.addEventListener("axes", () => {
        show("shapes", viewer.dims > 2);
        show("axes", viewer.dims > 2);
        element("flat", HTMLElement).ariaPressed = `${stage.camera.isFlat}`;
        element("solid", HTMLElement).ariaPressed = `${!stage.camera.isFlat}`;
        element("axes", HTMLElement).replaceChildren(...look.axes.map((_, k) => axisChooser(viewer, k)));
        rows = viewer.hiddenAxes.map(axis => sliceRow(viewer, axis));
        element("slices", HTMLElement).replaceChildren(...rows.map(({row}) => row));
    });
    viewer.addEventListener("change", () => {
        for (const {update} of rows) update();
        const cell = stage.camera.cell.map((own, axis) => look.axes.includes(axis) ? own : look.slice[axis] ?? own);
        if (!element("centre-form", HTMLElement).contains(document.activeElement)) centre.value = cell.join(", ");
    });
}
