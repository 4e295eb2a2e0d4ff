// The bar under the picture: playing, stepping, the speed, and a recording's frames.
import {element, make, on, setText} from "./dom.js";
import {amountText} from "./lattice.js";
import {drawPlot} from "./plot.js";
import {RecordedSource} from "./recorded_source.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const SPEEDS = [1, 2, 5, 10, 20, 50], HIGH_SPEEDS = [100, 1e3, 1e4, 1e6, 1e9];

/** @param {Viewer} viewer @param {RecordedSource} source */
function setUpFrames(viewer, source) {
    const slider = element("frame", HTMLInputElement), frames = source.headers.length, stride = viewer.settings.stride;
    slider.max = `${frames - 1}`;
    on("frame", "input", () => viewer.command("seek", {frame: slider.value}));
    on("back", "click", () => viewer.command("step", {generations: "-1"}));
    viewer.addEventListener("change", () => slider.value = `${source.frame}`);
    const binned = source.headers.filter(header => header.layout.kind === "density").length;
    const subject = binned === frames ? "It shows" : `${binned} of them show`;
    const isCropped =
        source.headers.some(world => JSON.stringify(world.bounds) !== JSON.stringify(world.layout.bounds));
    setText("recording", [
        `A recording of ${frames} frame${frames === 1 ? "" : "s"}.`,
        isCropped ? "It holds only a window, but the population is that of the whole world." : "",
        stride > 1 ? `To bound the file's size, it keeps one in ${stride} of the run's.` : "",
        binned ? `${subject} densities, since the cells are too many.` : "",
    ].join(" "));
    document.body.classList.toggle("still", frames === 1);
}

/** @param {Viewer} viewer */
export function setUpPlayback(viewer) {
    const source = viewer.source, recording = source instanceof RecordedSource ? source : null;
    const speed = element("speed", HTMLSelectElement), play = element("play", HTMLButtonElement);
    const speeds = new Set([...SPEEDS, ...recording ? [] : HIGH_SPEEDS, viewer.status.speed].sort((a, b) => a - b));
    for (const value of speeds)
        speed.append(make("option", {value: `${value}`}, `${value < 1 ? value : amountText(value)} / s`));
    if (recording) setUpFrames(viewer, recording);

    on("play", "click", () => viewer.command(viewer.status.running ? "pause" : "play"));
    on("step", "click", () => viewer.command("step", {generations: "1"}));
    on("rewind", "click", () => viewer.command("rewind"));
    on("speed", "change", () => viewer.command("speed", {speed: speed.value}));
    on("jump-form", "submit",
       () => viewer.command("step", {generations: element("jump", HTMLInputElement).value.trim()}));

    /** @type {?import("./live_source.js").Status} */
    let shown = null;
    viewer.addEventListener("change", () => {
        const status = viewer.status;
        if (status === shown) return;
        play.classList.toggle("running", status.running);
        play.ariaLabel = status.running ? "Pause" : "Play";
        element("rewind", HTMLButtonElement).disabled = !status.rewinds;
        if (status.speed !== shown?.speed) speed.value = `${status.speed}`;
        drawPlot(status.history, recording?.frame);
        shown = status;
    });
}
