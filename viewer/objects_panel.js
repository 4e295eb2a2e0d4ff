// The census of what is in view. Each row leads to one of its objects.
import {attempt, element, make, on, setText} from "./dom.js";
import {countText, LEAST, MOST, parseBox, windowText} from "./lattice.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */
/** @typedef {{code: string, name: ?string, kind: string, period: number, speed: ?string, count: number}} Counted */

const MOST_ROWS = 200, MARGIN = 4n;

/**
 * Objects reach across slices, so the other axes are taken whole.
 * @param {Viewer} viewer
 */
function windowInView(viewer) {
    const box = viewer.stage.visibleBox();
    box.min.forEach((_, axis) => {
        if (viewer.stage.camera.follows || !viewer.look.axes.includes(axis))
            [box.min[axis], box.max[axis]] = [LEAST, MOST];
    });
    return windowText(box);
}

/** @param {Counted} object @param {() => unknown} find */
function rowOf(object, find) {
    const button = make("button", {title: `${object.code}: show one`}, object.name ?? object.code);
    button.onclick = () => attempt(find);
    const kind = object.period > 1 ? `${object.speed ?? object.kind}, p${object.period}` : object.kind;
    return make("tr", {}, ...[countText(BigInt(object.count)), button, kind].map(content => make("td", {}, content)));
}

/** @param {Viewer} viewer @param {import("./live_source.js").LiveSource} source */
export function setUpObjectsPanel(viewer, source) {
    const table = element("objects", HTMLElement);
    /** @param {string} window @param {string} code */
    const find = async (window, code) => {
        const box = parseBox(await source.census("object", {window, code}));
        viewer.lookAt({min: box.min.map(min => min - MARGIN), max: box.max.map(max => max + MARGIN)});
    };
    on("census", "click", async () => {
        const window = windowInView(viewer);
        /** @type {{objects: Counted[], unsettled: number, generation: string}} */
        const {objects, unsettled, generation} = await source.census("objects", {window});
        table.replaceChildren(
            ...objects.slice(0, MOST_ROWS).map(object => rowOf(object, () => find(window, object.code))));
        const total = objects.reduce((sum, object) => sum + object.count, 0);
        setText("census-note", [
            `Found ${countText(BigInt(total))} at generation ${countText(BigInt(generation))}`,
            unsettled ? `, and ${countText(BigInt(unsettled))} unsettled cluster${unsettled === 1 ? "" : "s"}` : "",
            objects.length > MOST_ROWS ? `. These are the commonest ${MOST_ROWS} of ${objects.length} kinds.` : ".",
        ].join(""));
    });
    viewer.addEventListener("world", () => {
        table.replaceChildren();
        setText("census-note", "");
    });
}
