// The picture: a camera, the backdrop and the cubes. It redraws when something has changed.
import {drawBackdrop} from "./backdrop.js";
import {Camera} from "./camera.js";
import {element} from "./dom.js";
import {LEAST, MOST, roundDown} from "./lattice.js";
import {anchorPlace, Renderer} from "./renderer.js";
import {readTheme} from "./theme.js";
import {makeVoxels} from "./voxels.js";

/** @typedef {import("./lattice.js").Box} Box */

const PICK_PIXELS = 10;

export class Stage {
    canvas = element("cubes", HTMLCanvasElement);
    backdrop = element("backdrop", HTMLCanvasElement);
    theme = readTheme();
    /** @type {?import("./decode.js").View} */
    view = null;
    /** @type {?import("./voxels.js").Voxels} */
    voxels = null;
    /** @type {?Box} */
    extent = null;
    showsBox = true;
    /** Turns a second. */
    spin = 0;
    #renderer = new Renderer(this.canvas);
    #isDue = false;
    #drawnAt = 0;
    #onDraw;

    /**
     * @param {import("./voxels.js").Look} look
     * @param {import("./settings.js").Settings} settings
     * @param {() => void} onDraw
     */
    constructor(look, settings, onDraw) {
        this.look = look;
        this.settings = settings;
        this.#onDraw = onDraw;
        this.camera = new Camera(this.canvas, settings, () => this.redraw());
        this.#resize();
        new ResizeObserver(() => this.#resize()).observe(this.canvas);
        this.canvas.addEventListener("webglcontextrestored", () => this.rebuild());
    }

    #resize() {
        this.camera.resize(Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1));
        this.#renderer.resize(this.camera);
        this.camera.leastScale = 1 / this.#renderer.largestCube;
        this.refit();
    }

    refit() {
        if (this.extent && this.camera.follows) this.camera.fit(this.extent);
        this.redraw();
    }

    /** After a change to the view or the look. */
    rebuild() {
        this.voxels = null;
        this.redraw();
    }

    redraw() {
        if (this.#isDue) return;
        this.#isDue = true;
        requestAnimationFrame(time => {
            const seconds = Math.min((time - this.#drawnAt) / 1000, 0.1);
            this.#drawnAt = time;
            this.#isDue = false;
            if (this.spin && !this.camera.isFlat) this.camera.orbit(360 * this.spin * seconds, 0);
            this.draw();
        });
    }

    /**
     * Far from their anchor, voxels lose precision and shading.
     * @param {import("./voxels.js").Voxels} voxels
     */
    #hasLeftAnchor(voxels) {
        const side = voxels.side / this.camera.scale, distance = Math.hypot(...anchorPlace(voxels, this.camera));
        return distance > 1e5 + 2 * side || (side > 3 && distance > side * voxels.shadedRadius / 3);
    }

    draw() {
        const {camera, view} = this;
        if (!view) return;
        // A recording has nothing finer to show, and a point can be only so large.
        if (this.settings.isRecording) camera.leastScale = Number(view.side) / this.#renderer.largestCube;
        if (!this.voxels || this.#hasLeftAnchor(this.voxels)) this.voxels = makeVoxels(view, this.look, camera.cell);
        drawBackdrop(this.backdrop, camera, this.showsBox ? this.extent : null, this.theme);
        this.#renderer.draw(this.voxels, camera, this.theme);
        this.#onDraw();
    }

    /** The box that is in view, whatever the angle. Small moves leave it the same. @returns {Box} */
    visibleBox() {
        const {camera, look} = this;
        const min = look.slice.map(coordinate => coordinate ?? LEAST);
        const max = look.slice.map(coordinate => coordinate ?? MOST);
        camera.axes.forEach((axis, k) => {
            const reach =
                (camera.isFlat ? [camera.width, camera.height][k] : Math.hypot(camera.width, camera.height)) / 2;
            const step = 1n << BigInt(Math.max(Math.floor(Math.log2(reach * camera.scale / 6)), 0));
            min[axis] = roundDown(camera.coordinateAt(axis, -reach), step);
            max[axis] = roundDown(camera.coordinateAt(axis, reach), step) + step - 1n;
        });
        return {min, max};
    }

    /**
     * Pixels right of the centre, and above it.
     * @param {MouseEvent} event
     */
    pointerPlace(event) {
        const {left, top, width, height} = this.canvas.getBoundingClientRect();
        return [event.clientX - left - width / 2, top + height / 2 - event.clientY];
    }

    /**
     * The middle of the cube at the pointer, in the scene: the front one that covers it, or else the nearest beside it.
     * @param {MouseEvent} event
     */
    pick(event) {
        const {camera, voxels} = this;
        if (!voxels) return null;
        const side = voxels.side / camera.scale, first = anchorPlace(voxels, camera).map(place => place + side / 2);
        const [right, up] = this.pointerPlace(event), [x, y] = camera.toScreen(first), positions = voxels.positions;
        const [across, upwards, outwards] = camera.basis;
        /** @param {number[]} way @param {number} at */
        const along = (way, at) =>
            side * (way[0] * positions[at] + way[1] * positions[at + 1] + way[2] * positions[at + 2]);
        let best = -1, bestMiss = PICK_PIXELS, bestDepth = -Infinity;
        for (let at = 0; at < positions.length; at += 3) {
            const miss = Math.max(Math.abs(x + along(across, at) - right) - side / 2,
                                  Math.abs(y + along(upwards, at) - up) - side / 2, 0);
            if (miss < bestMiss || (miss === bestMiss && along(outwards, at) > bestDepth))
                [best, bestMiss, bestDepth] = [at, miss, along(outwards, at)];
        }
        return best < 0 ? null : first.map((place, k) => place + side * positions[best + k]);
    }
}
