// Where the page looks. three.js turns the camera, in a scene whose unit is a pixel and whose origin is the centre of
// the screen. Its panning and zooming are moved into an exact centre and a scale, so no float ever grows large.
import {middleOf, withinLattice} from "./lattice.js";

export const EYE_DISTANCE = 1000;
const MOST_SCALE = 2 ** 58, MARGIN = 56, DEGREE = Math.PI / 180;

export class Camera {
    three = new THREE.OrthographicCamera(-1, 1, 1, -1, 1, 2 * EYE_DISTANCE);
    /** The shown axes, which are the scene's x, y and z. */
    axes = [0];
    /**
     * The cell at the centre, and the place within it, on every axis.
     * @type {bigint[]}
     */
    cell = [0n];
    #fraction = [0];
    /** Cells a pixel. */
    scale = 1;
    leastScale = 0;
    width = 1;
    height = 1;
    /** Whether it keeps the whole world in view, as it does until the user pans or zooms. */
    follows = true;
    /** Of the eye on cubes, in degrees. */
    #angle;
    #canvas;
    #onChange;
    /** @type {?THREE.OrbitControls} */
    #controls = null;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {{azimuth: number, elevation: number}} angle
     * @param {() => void} onChange
     */
    constructor(canvas, angle, onChange) {
        this.#canvas = canvas;
        this.#angle = {azimuth: angle.azimuth, elevation: angle.elevation};
        this.#onChange = onChange;
    }

    get isFlat() {
        return this.axes.length < 3;
    }

    /** The screen's right, up and outwards, along the shown axes. */
    get basis() {
        const matrix = this.three.matrixWorld.elements;
        return [0, 4, 8].map(start => matrix.slice(start, start + 3));
    }

    /** @param {number} dims */
    reset(dims) {
        this.cell = Array(dims).fill(0n);
        this.#fraction = Array(dims).fill(0.5);
        this.follows = true;
    }

    /**
     * Cubes have z upwards. A flat view has y downwards.
     * @param {number[]} axes @param {boolean} leavesPointer
     */
    showAxes(axes, leavesPointer) {
        this.axes = axes;
        this.#controls?.dispose();
        this.three.up.set(0, this.isFlat ? -1 : 0, this.isFlat ? 0 : 1);
        this.three.position.set(0, 0, -EYE_DISTANCE);
        const controls = this.#controls = new THREE.OrbitControls(this.three, this.#canvas);
        Object.assign(controls,
                      {screenSpacePanning: true, enableKeys: false, enableRotate: !this.isFlat, rotateSpeed: 0.7});
        if (this.isFlat) {
            controls.mouseButtons.LEFT = leavesPointer ? null : THREE.MOUSE.PAN;
            controls.touches.ONE = leavesPointer ? null : THREE.TOUCH.PAN;
        }
        controls.addEventListener("change", () => this.#takeMove(controls));
        this.orbit(0, 0);
    }

    /** @param {THREE.OrbitControls} controls */
    #takeMove(controls) {
        const shift = controls.target.toArray(), zoom = this.three.zoom;
        const [x, y, z] = this.three.position.sub(controls.target).toArray();
        if (!this.isFlat)
            this.#angle = {azimuth: Math.atan2(x, -y) / DEGREE, elevation: Math.atan2(z, Math.hypot(x, y)) / DEGREE};
        controls.target.set(0, 0, 0);
        this.three.zoom = 1;
        this.three.updateProjectionMatrix();
        if (shift.some(Boolean)) this.move(shift);
        if (zoom !== 1) this.zoom(zoom);
        this.orbit(0, 0);
    }

    /**
     * By degrees.
     * @param {number} round @param {number} upwards
     */
    orbit(round, upwards) {
        const angle = this.#angle;
        if (!this.isFlat) {
            angle.azimuth += round;
            angle.elevation = Math.max(-89.99, Math.min(angle.elevation + upwards, 89.99));
            const level = EYE_DISTANCE * Math.cos(angle.elevation * DEGREE);
            this.three.position.set(level * Math.sin(angle.azimuth * DEGREE), -level * Math.cos(angle.azimuth * DEGREE),
                                    EYE_DISTANCE * Math.sin(angle.elevation * DEGREE));
        }
        this.three.lookAt(0, 0, 0);
        this.three.updateMatrixWorld();
        this.#onChange();
    }

    /** @param {number} width @param {number} height */
    resize(width, height) {
        Object.assign(this, {width, height});
        Object.assign(this.three, {left: -width / 2, right: width / 2, top: height / 2, bottom: -height / 2});
        this.three.updateProjectionMatrix();
    }

    /**
     * Where the lower side of a coordinate lies in the scene.
     * @param {number} axis @param {bigint} coordinate
     */
    place(axis, coordinate) {
        return (Number(coordinate - this.cell[axis]) - this.#fraction[axis]) / this.scale;
    }

    /**
     * The coordinate at a place in the scene.
     * @param {number} axis @param {number} place
     */
    coordinateAt(axis, place) {
        return this.cell[axis] + BigInt(Math.floor(this.#fraction[axis] + place * this.scale));
    }

    /**
     * From the scene to pixels right of the centre, above it, and towards the eye.
     * @param {number[]} point
     */
    toScreen(point) {
        return this.basis.map(([x, y, z]) => x * point[0] + y * point[1] + z * point[2]);
    }

    /** @param {number} right @param {number} up @param {number} outwards */
    toScene(right, up, outwards = 0) {
        const [x, y, z] = this.basis;
        return [0, 1, 2].map(k => right * x[k] + up * y[k] + outwards * z[k]);
    }

    /**
     * Makes a point of the scene the centre.
     * @param {number[]} point
     */
    move(point) {
        this.axes.forEach((axis, k) => {
            const place = this.#fraction[axis] + point[k] * this.scale;
            this.cell[axis] = withinLattice(this.coordinateAt(axis, point[k]));
            this.#fraction[axis] = place - Math.floor(place);
        });
        this.follows = false;
        this.#onChange();
    }

    /** @param {number} scale */
    #setScale(scale) {
        this.scale = Math.max(this.leastScale, Math.min(scale, MOST_SCALE));
    }

    /**
     * The point of the scene stays where it is on the screen.
     * @param {number} factor @param {number[]} point
     */
    zoom(factor, point = [0, 0, 0]) {
        const before = this.scale;
        this.#setScale(before / factor);
        this.move(point.map(place => place * (before / this.scale - 1)));
    }

    /** @param {import("./lattice.js").Box} box */
    fit(box) {
        const sides = this.axes.map(axis => Number(box.max[axis] - box.min[axis] + 1n));
        this.cell = middleOf(box);
        this.#fraction = box.min.map((min, axis) => Number((min + box.max[axis] + 1n) & 1n) / 2);
        const [across, down] = this.basis.map(way => sides.reduce((sum, side, k) => sum + Math.abs(way[k]) * side, 0));
        const room = (/** @type {number} */ pixels) => Math.max(pixels - 2 * MARGIN, 0.75 * pixels);
        this.#setScale(Math.max(across / room(this.width), down / room(this.height)));
        this.#onChange();
    }
}
