// Cutting the cubes with a plane: across an axis, or facing the eye.
import {element, make, on, show} from "./dom.js";
import {axisName, greater, lesser, middleOf} from "./lattice.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

/**
 * The slider runs through the part of the world that is in view: from its middle, so far each way along the normal.
 * @param {Viewer} viewer @param {number[]} normal
 */
function sliderRange({stage, look}, normal) {
    const visible = stage.visibleBox(), extent = stage.extent ?? visible;
    const min = look.axes.map(axis => greater(visible.min[axis], extent.min[axis]));
    const max = look.axes.map(axis => lesser(visible.max[axis], extent.max[axis]));
    const reach = normal.reduce((sum, part, k) => sum + Math.abs(part * Number(max[k] - min[k] + 1n)) / 2, 0);
    return {middle: middleOf({min, max}), reach};
}

/** @param {Viewer} viewer */
export function setUpCutPanel(viewer) {
    const kind = element("cut", HTMLSelectElement), slider = element("cut-place", HTMLInputElement), look = viewer.look;
    /** @param {number[]} normal */
    const place = normal => {
        const {middle, reach} = sliderRange(viewer, normal), distance = reach * Number(slider.value);
        viewer.setLook({cut: {normal, point: middle.map((at, k) => at + BigInt(Math.round(normal[k] * distance)))}});
    };
    on("cut", "change", () => {
        const toEye = viewer.stage.camera.basis[2];
        slider.value = "0";
        if (!kind.value)
            viewer.setLook({cut: null});
        else if (kind.value === "eye")
            place(toEye);
        else
            place(toEye.map((part, k) => kind.value === `${k}` ? Math.sign(part) || 1 : 0));
    });
    on("cut-place", "input", () => look.cut && place(look.cut.normal));
    on("cut-flip", "click", () => {
        if (look.cut) viewer.setLook({cut: {...look.cut, normal: look.cut.normal.map(part => -part)}});
    });
    viewer.addEventListener("axes", () => {
        show("cut-row", look.axes.length === 3);
        kind.replaceChildren(make("option", {value: ""}, "none"),
                             ...look.axes.map((axis, k) => make("option", {value: `${k}`}, `across ${axisName(axis)}`)),
                             make("option", {value: "eye"}, "facing you"));
    });
    viewer.addEventListener("change", () => {
        const cut = look.cut;
        show("cut-controls", cut !== null);
        if (!cut || slider === document.activeElement) return;
        const {middle, reach} = sliderRange(viewer, cut.normal);
        slider.value =
            `${cut.normal.reduce((sum, part, k) => sum + part * Number(cut.point[k] - middle[k]), 0) / reach}`;
    });
}
