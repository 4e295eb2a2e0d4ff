// Keeps the picture up to date with a source. It has one request out at a time, so a slow link skips generations.
import {showError, showMessage} from "./dom.js";
import {nextExtent} from "./extent.js";
import {axisName, indices, LEAST, middleOf, MOST, parseBox, windowText, withinLattice} from "./lattice.js";
import {Unreachable} from "./live_source.js";
import {Stage} from "./stage.js";

/** @typedef {import("./live_source.js").Status} Status */
/** @typedef {import("./live_source.js").Parameters} Parameters */
/** @typedef {import("./live_source.js").LiveSource | import("./recorded_source.js").RecordedSource} Source */

const RUNNING_MS = 16, IDLE_MS = 500;
/** A world of so few cells is fetched whole, so that moving the camera needs no request. */
const FEW_CELLS = 60000;

/** Fires "world" when the world is replaced, "axes" when the shown axes change, and "change" after anything else. */
export class Viewer extends EventTarget {
    /** @type {import("./voxels.js").Look} */
    look = {axes: [0], slice: [null], cut: null, colouring: "auto", leastLevel: 0};
    /** The most cells or bins in a view. */
    detail = 2 ** 21;
    isDrawing = false;
    /** Whether the source refused the last view. */
    isRefused = false;
    /** Until the user moves a slice, the slices move when they are empty. */
    #slicesFollow = true;
    /** Describes the view that was last asked for. */
    #asked = "";
    #isStale = false;
    #wake = () => {};

    /** @param {Source} source @param {import("./settings.js").Settings} settings @param {Status} status */
    constructor(source, settings, status) {
        super();
        this.source = source;
        this.settings = settings;
        this.status = status;
        this.stage = new Stage(this.look, settings, () => {
            if (this.#wantsView()) this.#wake();
            this.#fire("change");
        });
    }

    get dims() {
        return this.status.world.dims;
    }

    get hiddenAxes() {
        return indices(this.dims).filter(axis => !this.look.axes.includes(axis));
    }

    /** @param {"world" | "axes" | "change"} type */
    #fire(type) {
        this.dispatchEvent(new Event(type));
    }

    /** @param {string} name @param {Parameters} parameters @param {Blob | string} [body] */
    async command(name, parameters = {}, body = undefined) {
        await this.source.command(name, parameters, body);
        this.#isStale = true;
        this.#wake();
    }

    /** @param {Partial<import("./voxels.js").Look>} changes */
    setLook(changes) {
        Object.assign(this.look, changes);
        this.stage.rebuild();
        this.#wake();
    }

    /** @param {number} axis @param {?bigint} coordinate */
    setSlice(axis, coordinate) {
        const slice = [...this.look.slice];
        this.#slicesFollow = false;
        slice[axis] = coordinate === null ? null : withinLattice(coordinate);
        this.setLook({slice});
    }

    /**
     * An axis that goes out of view is cut where the camera was looking.
     * @param {number[]} axes
     */
    showAxes(axes) {
        const {camera} = this.stage, {look} = this;
        const slice =
            look.slice.map((old, axis) => look.axes.includes(axis) && !axes.includes(axis) ? camera.cell[axis] : old);
        for (const axis of axes)
            if (!look.axes.includes(axis)) camera.cell[axis] = slice[axis] ?? camera.cell[axis];
        this.isDrawing &&= axes.length < 3;
        this.setLook({axes, slice, cut: null});
        camera.showAxes(axes, this.isDrawing);
        this.stage.refit();
        this.#fire("axes");
    }

    /** From now on, keeps the whole world in view. */
    fit() {
        this.stage.camera.follows = true;
        this.stage.extent = nextExtent(null, this.status.world, this.source.runBounds);
        this.stage.refit();
    }

    /**
     * Returns whether any has moved.
     * @param {bigint[]} cell
     */
    #moveSlices(cell) {
        const old = this.look.slice, slice = old.map((coordinate, axis) => coordinate === null ? null : cell[axis]);
        this.setLook({slice});
        return this.hiddenAxes.some(axis => slice[axis] !== old[axis]);
    }

    /**
     * Fills the screen with a box, in the slice through its middle.
     * @param {import("./lattice.js").Box} box
     */
    lookAt(box) {
        this.stage.camera.follows = false;
        this.stage.camera.fit(box);
        this.#moveSlices(middleOf(box));
        this.showAxes(this.look.axes);
    }

    /** Shows the whole of a slice that has cells. */
    async findCells() {
        this.#moveSlices(await this.source.firstCell());
        this.#slicesFollow = true;
        this.showAxes(this.look.axes);
        this.fit();
    }

    /** It tries the middle of the world, and then its first cell. */
    async #followCells() {
        const {stage, look} = this, bounds = this.status.world.bounds;
        const isAllShown = stage.camera.follows && !look.cut && !look.leastLevel && !this.isRefused;
        if (!this.#slicesFollow || this.isDrawing || !isAllShown || !bounds || stage.voxels?.count !== 0) return;
        if (!this.#moveSlices(middleOf(parseBox(bounds)))) this.#moveSlices(await this.source.firstCell());
    }

    #startWorld() {
        const isFirst = this.status.worlds === 1; // which the command line's axes and colour were for
        const {settings, stage, status} = this, extent = nextExtent(null, status.world, this.source.runBounds);
        const usual = indices(Math.min(this.dims, isFirst && settings.flat ? 2 : 3));
        const axes = isFirst && settings.axes.length ? settings.axes : usual;
        const slice = middleOf(status.world.bounds ? parseBox(status.world.bounds) : extent);
        if (isFirst) this.look.colouring = settings.colour;
        if (typeof this.look.colouring === "number" && this.look.colouring >= this.dims) this.look.colouring = "auto";
        Object.assign(this.look, {axes, slice});
        Object.assign(stage, {view: null, extent});
        stage.camera.reset(this.dims);
        this.#slicesFollow = true;
        this.#fire("world");
        this.showAxes(axes);
    }

    /** @param {Status} status */
    #takeStatus(status) {
        const last = this.status;
        this.status = status;
        if (status.notices !== last.notices) showMessage(status.notice);
        if (status.worlds !== last.worlds) this.#startWorld();
        const startsAnew = (last.rewinds && !status.rewinds) || `${last.world.grid}` !== `${status.world.grid}`;
        const extent = nextExtent(startsAnew ? null : this.stage.extent, status.world, this.source.runBounds);
        if (extent !== this.stage.extent) {
            this.stage.extent = extent;
            this.stage.refit();
        }
        this.#fire("change");
    }

    /** A side of the box that is past all the cells is left open, so that zooming out asks for nothing new. */
    #request() {
        const {look, stage} = this, {bounds, population} = this.status.world, box = stage.visibleBox();
        const cells = bounds && parseBox(bounds), isSmall = Number(population) <= FEW_CELLS;
        for (const axis of look.axes) {
            if (!cells || isSmall || box.min[axis] <= cells.min[axis]) box.min[axis] = LEAST;
            if (!cells || isSmall || box.max[axis] >= cells.max[axis]) box.max[axis] = MOST;
        }
        const {width, height, isFlat} = stage.camera;
        const pixels = look.axes.length === 1 ? Math.max(width, FEW_CELLS) : 2 * width * height;
        const detail = isFlat ? Math.min(this.detail, pixels) : this.detail;
        return {window: windowText(box), axes: look.axes.map(axisName).join(), detail: `${detail}`};
    }

    /** A recording has one view for each frame. */
    #wanted() {
        return JSON.stringify([this.status.changes, this.settings.isRecording ? null : this.#request()]);
    }

    #wantsView() {
        return this.#wanted() !== this.#asked;
    }

    /** A view that is refused is not asked for again. While there is no answer, the last picture stays. */
    async #updateView() {
        const stage = this.stage;
        this.#asked = this.#wanted();
        const view = await this.source.view(this.#request()).catch(error => {
            showError(error);
            if (error instanceof Unreachable) this.#asked = "";
            return null;
        });
        if (!this.#asked) return;
        if (view && view.world.dims !== this.dims) return;
        this.isRefused = !view;
        const empty = {bounds: null, side: 1n, peak: 0n, values: new Uint8Array(), origin: stage.camera.cell};
        stage.view = view ?? {...empty, world: this.status.world, columns: indices(this.dims).map(() => null)};
        stage.rebuild();
        await new Promise(requestAnimationFrame); // which never comes in a hidden tab, so that asks for nothing
    }

    async run() {
        this.#startWorld();
        showMessage(this.status.notice);
        for (let hasFailed = false;;) {
            const start = performance.now();
            if (this.#wantsView() && !hasFailed) {
                document.body.ariaBusy = "true";
                await this.#updateView();
            }
            if (!this.#wantsView()) await this.#followCells().catch(showError);
            const rest = this.status.running && !hasFailed ? RUNNING_MS - (performance.now() - start) : IDLE_MS;
            const isBehind = () => !hasFailed && (this.#isStale || this.#wantsView());
            if (!isBehind()) {
                document.body.ariaBusy = "false";
                await new Promise(resolve => {
                    this.#wake = () => resolve(null);
                    setTimeout(resolve, rest);
                });
            }
            document.body.ariaBusy = `${isBehind()}`;
            this.#isStale = false;
            try {
                this.#takeStatus(await this.source.status());
                if (hasFailed) showMessage("");
                hasFailed = false;
            } catch (error) {
                showError(error);
                hasFailed = true;
            }
        }
    }
}
