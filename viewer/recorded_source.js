// The run that is recorded in the page. It plays frames where the live source plays generations.
import {decodeView, fromBase64, readHeader} from "./decode.js";
import {greater, longestSide, parseBox, unite} from "./lattice.js";

/**
 * One box suits the whole run, unless the cells travel much further than they spread.
 * @param {import("./decode.js").Header[]} headers
 */
function boundsOfRun(headers) {
    const boxes = headers.flatMap(header => header.layout.bounds ? [parseBox(header.layout.bounds)] : []);
    if (!boxes.length) return null;
    const all = boxes.reduce(unite);
    return longestSide(all) <= 4n * boxes.map(longestSide).reduce(greater) + 128n ? all : null;
}

export class RecordedSource {
    frame = 0;
    /**
     * The time of the present frame, while it plays.
     * @type {?number}
     */
    #shownAt = null;
    #speed;
    #views;

    /** @param {number} speed Frames a second. */
    constructor(speed) {
        this.#speed = speed;
        this.#views = Array.from(document.querySelectorAll("script.view"), view => fromBase64(view.textContent ?? ""));
        if (!this.#views.length) throw new Error("this file holds no run; it may have been cut short");
        this.headers = this.#views.map(readHeader);
        this.runBounds = boundsOfRun(this.headers);
        const first = BigInt(this.headers[0].generation);
        /** @type {[number, number][]} */
        this.history = this.headers.map(world => [Number(BigInt(world.generation) - first), Number(world.population)]);
    }

    /** @param {number} frame */
    #seek(frame) {
        this.frame = Math.max(0, Math.min(frame, this.#views.length - 1));
        if (this.frame === this.#views.length - 1) this.#shownAt = null;
    }

    /** @returns {Promise<import("./live_source.js").Status>} */
    async status() {
        if (this.#shownAt !== null) {
            const frames = Math.floor((performance.now() - this.#shownAt) / 1000 * this.#speed);
            this.#shownAt += 1000 * frames / this.#speed;
            this.#seek(this.frame + frames);
        }
        const world = this.headers[this.frame];
        return {
            world: {...world, bounds: world.layout.bounds}, // only the window was recorded
            running: this.#shownAt !== null,
            rewinds: this.frame > 0,
            speed: this.#speed,
            changes: this.frame,
            worlds: 1,
            notices: 0,
            notice: "",
            device: "host",
            words: "",
            history: this.history,
        };
    }

    view() {
        return decodeView(this.#views[this.frame]);
    }

    async firstCell() {
        const {origin, columns, side} = await this.view();
        const offsets = columns.map(column => (BigInt(column?.high?.[0] ?? 0) << 32n) + BigInt(column?.low[0] ?? 0));
        return origin.map((coordinate, axis) => coordinate + side * offsets[axis]);
    }

    /** @param {string} name @param {import("./live_source.js").Parameters} parameters */
    async command(name, parameters) {
        if (name === "speed")
            this.#speed = Number(parameters.speed);
        else
            this.#shownAt = name === "play" ? performance.now() : null;
        if (name === "step") this.#seek(this.frame + Number(parameters.generations));
        if (name === "seek") this.#seek(Number(parameters.frame));
        if (name === "rewind" || (name === "play" && this.frame === this.#views.length - 1)) this.#seek(0);
    }
}
