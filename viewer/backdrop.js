// What lies behind the cubes: the far walls of the box round them, with a grid and the axes' ticks.
import {axisName, greater, lesser, roundDown} from "./lattice.js";

/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {{name: string, low: number, high: number, ticks: {place: number, text: string}[]}} Scale In the scene. */

const FONT_PIXELS = 11, DIGIT_PIXELS = 6.6, LEAST_GRID_PIXELS = 8;

/**
 * 1, 2 or 5 times a power of ten.
 * @param {number} least
 */
function roundStep(least) {
    const power = 10n ** BigInt(Math.max(Math.floor(Math.log10(least)), 0));
    return [1n, 2n, 5n].map(factor => factor * power).find(step => step >= least) ?? 10n * power;
}

/**
 * As 2.5e17 if it ends in many zeros, and as …7904 if it is long and only its end differs from the next.
 * @param {bigint} coordinate @param {bigint} step
 */
function tickText(coordinate, step) {
    const digits = `${coordinate < 0 ? -coordinate : coordinate}`, significant = digits.replace(/0+$/, "");
    const ending = `${step}`.length + 3;
    let text = digits;
    if (digits.length > 6 && digits.length - significant.length >= 5 && significant.length <= 6)
        text = `${significant.replace(/^(.)(?=.)/, "$1.")}e${digits.length - 1}`;
    else if (digits.length > Math.max(ending, 9))
        text = `…${digits.slice(-ending)}`;
    return coordinate < 0 ? `−${text}` : text;
}

/**
 * It ends a little off the screen, however large the box is.
 * @param {Camera} camera @param {import("./lattice.js").Box} box @param {number} k @returns {Scale}
 */
function scaleOf(camera, box, k) {
    const axis = camera.axes[k], reach = camera.width + camera.height, half = 0.5 / camera.scale;
    if (axis === undefined) return {name: "", low: k === 1 ? -half : 0, high: k === 1 ? half : 0, ticks: []};
    const first = greater(box.min[axis], camera.coordinateAt(axis, -reach));
    const last = lesser(box.max[axis], camera.coordinateAt(axis, reach));
    const [right, up] = camera.basis.map(way => Math.abs(way[k])), ticks = [];
    const stepFor = (/** @type {number} */ digits) =>
        roundStep(camera.scale * Math.min((DIGIT_PIXELS * digits + 24) / right, 40 / up, reach));
    const guess = stepFor(4), step = stepFor(tickText(roundDown(greater(-first, last), guess) + guess, guess).length);
    for (let tick = roundDown(first + step - 1n, step); tick <= last; tick += step)
        ticks.push({place: camera.place(axis, tick) + half, text: tickText(tick, step)});
    return {name: axisName(axis), low: camera.place(axis, first), high: camera.place(axis, last + 1n), ticks};
}

class Painter {
    /** @type {{x: number, y: number, width: number}[]} */
    #written = [];

    /** @param {CanvasRenderingContext2D} context @param {Camera} camera @param {Scale[]} scales */
    constructor(context, camera, scales) {
        this.context = context;
        this.camera = camera;
        this.scales = scales;
    }

    /**
     * The pixel of a point that is given along axis k and the two after it.
     * @param {number} k @param {number[]} places
     */
    pixel(k, places) {
        const [right, up] = this.camera.toScreen([0, 1, 2].map(axis => places[(axis - k + 3) % 3]));
        return {x: this.camera.width / 2 + right, y: this.camera.height / 2 - up};
    }

    /** @param {number} k @param {number[][]} points */
    trace(k, points) {
        this.context.beginPath();
        for (const {x, y} of points.map(point => this.pixel(k, point))) this.context.lineTo(x, y);
        this.context.closePath();
    }

    /**
     * Leaves out a text that would lose digits at an edge, or touch an earlier one, as where two axes meet.
     * @param {string} text @param {number} x @param {number} y
     */
    write(text, x, y) {
        const width = this.context.measureText(text).width + FONT_PIXELS / 2;
        if (Math.min(x, this.camera.width - x) < (width - FONT_PIXELS / 2) / 2) return;
        if (this.#written.some(other => Math.abs(other.x - x) < (other.width + width) / 2 &&
                                        Math.abs(other.y - y) < FONT_PIXELS))
            return;
        this.#written.push({x, y, width});
        this.context.fillText(text, x, y);
    }

    /**
     * The far wall across axis k.
     * @param {number} k @param {import("./theme.js").Theme} theme
     */
    wall(k, theme) {
        const {context, camera} = this, [own, u, v] = [0, 1, 2].map(i => this.scales[(k + i) % 3]);
        const at = camera.basis[2][k] > 0 ? own.low : own.high;
        this.trace(k, [[at, u.low, v.low], [at, u.high, v.low], [at, u.high, v.high], [at, u.low, v.high]]);
        context.fillStyle = theme.wall;
        context.fill();
        context.strokeStyle = theme.line;
        context.stroke();
        const cell = 1 / camera.scale, rulesCells = camera.isFlat && cell >= LEAST_GRID_PIXELS;
        const lines = (/** @type {Scale} */ {low, high, ticks}) =>
            rulesCells ? Array.from({length: Math.round((high - low) / cell)}, (_, i) => low + i * cell)
                       : ticks.map(tick => tick.place);
        context.globalAlpha = 0.55;
        const across = lines(u).map(place => [[at, place, v.low], [at, place, v.high]]);
        const along = lines(v).map(place => [[at, u.low, place], [at, u.high, place]]);
        for (const line of [...across, ...along]) {
            this.trace(k, line);
            context.stroke();
        }
        context.globalAlpha = 1;
    }

    /**
     * Along the lowest or leftmost edge of the box's outline.
     * @param {number} k @param {import("./theme.js").Theme} theme
     */
    labels(k, theme) {
        const context = this.context, [own, u, v] = [0, 1, 2].map(i => this.scales[(k + i) % 3]);
        const [right, up] = this.camera.basis.map(way => way[k]), length = Math.hypot(right, up);
        if (length * (own.high - own.low) < 3 * FONT_PIXELS) return;
        const sign = Math.abs(right) > 1e-3 ? Math.sign(right) : -Math.sign(up);
        const out = {x: sign * up / length, y: sign * right / length};
        const reach = (/** @type {number[]} */ edge) => {
            const {x, y} = this.pixel(k, [0, ...edge]);
            return x * out.x + y * out.y;
        };
        const edge = [u.low, u.high].flatMap(a => [[a, v.low], [a, v.high]]).sort((a, b) => reach(b) - reach(a))[0];
        /**
         * Returns how far out it ends.
         * @param {string} text @param {number} place @param {number} gap
         */
        const write = (text, place, gap) => {
            const {x, y} = this.pixel(k, [place, ...edge]);
            const half = (Math.abs(out.x) * context.measureText(text).width + Math.abs(out.y) * FONT_PIXELS) / 2;
            this.write(text, x + out.x * (gap + half), y + out.y * (gap + half));
            return gap + 2 * half;
        };
        context.font = `${FONT_PIXELS}px ${theme.font}`;
        context.fillStyle = theme.faint;
        const ends = own.ticks.map(tick => write(tick.text, tick.place, 6));
        context.font = `italic 600 ${FONT_PIXELS + 2}px ${theme.font}`;
        context.fillStyle = theme.text;
        write(own.name, (own.low + own.high) / 2, Math.max(0, ...ends) + 6);
    }
}

/**
 * Without a box, it draws only the background.
 * @param {HTMLCanvasElement} canvas @param {Camera} camera @param {?import("./lattice.js").Box} box
 * @param {import("./theme.js").Theme} theme
 */
export function drawBackdrop(canvas, camera, box, theme) {
    canvas.width = camera.width * devicePixelRatio;
    canvas.height = camera.height * devicePixelRatio;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {fillStyle: theme.stage, textAlign: "center", textBaseline: "middle"});
    context.fillRect(0, 0, camera.width, camera.height);
    if (!box) return;
    const scales = [0, 1, 2].map(k => scaleOf(camera, box, k));
    if (scales.some(scale => scale.low > scale.high)) return;
    const painter = new Painter(context, camera, scales);
    for (const k of camera.isFlat ? [2] : [0, 1, 2]) painter.wall(k, theme);
    camera.axes.forEach((_, k) => painter.labels(k, theme));
}
