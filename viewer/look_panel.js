// Colours, detail and the theme.
import {element, make, on, show} from "./dom.js";
import {axisName, indices} from "./lattice.js";
import {readTheme} from "./theme.js";

const NAMED_COLOURINGS = /** @type {const} */ (["auto", "state", "distance"]), USUAL_SPIN = 1 / 24;

/**
 * A box that starts as given, and applies itself at once.
 * @param {string} id @param {boolean} isChecked @param {(isOn: boolean) => void} apply
 */
function setUpSwitch(id, isChecked, apply) {
    const box = element(id, HTMLInputElement);
    on(id, "change", () => apply(box.checked));
    apply(box.checked = isChecked);
}

/** @param {import("./viewer.js").Viewer} viewer */
export function setUpLookPanel(viewer) {
    const {stage, settings} = viewer, colour = element("colour", HTMLSelectElement);
    const colourings = () => [...NAMED_COLOURINGS, ...indices(viewer.dims)];
    on("colour", "change", () => viewer.setLook({colouring: colourings()[colour.selectedIndex]}));
    viewer.addEventListener("world", () => {
        const names = [...NAMED_COLOURINGS, ...indices(viewer.dims).map(axisName)];
        colour.replaceChildren(...names.map(name => make("option", {}, name)));
        colour.selectedIndex = colourings().indexOf(viewer.look.colouring);
    });

    on("threshold", "input", () => viewer.setLook({leastLevel: element("threshold", HTMLInputElement).valueAsNumber}));
    on("detail", "change", () => {
        viewer.detail = Number(element("detail", HTMLSelectElement).value);
        stage.redraw();
    });
    viewer.addEventListener("change", () => {
        show("threshold-row", Boolean(stage.view?.peak));
        show("spin-row", !stage.camera.isFlat);
    });

    setUpSwitch("dark", settings.dark || matchMedia("(prefers-color-scheme: dark)").matches, isOn => {
        document.documentElement.classList.toggle("dark", isOn);
        stage.theme = readTheme();
        stage.redraw();
    });
    setUpSwitch("box", !settings.bare, isOn => {
        stage.showsBox = isOn;
        stage.redraw();
    });
    setUpSwitch("spin", settings.turns > 0, isOn => {
        stage.spin = isOn ? settings.turns || USUAL_SPIN : 0;
        stage.redraw();
    });
}
