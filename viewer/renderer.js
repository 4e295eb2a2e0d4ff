// Draws the cubes with WebGL, on a transparent canvas.
import {EYE_DISTANCE} from "./camera.js";
import {FRAGMENT_SHADER, VERTEX_SHADER} from "./shaders.js";
import {rampFor} from "./theme.js";

/** @typedef {import("./voxels.js").Voxels} Voxels */
/** @typedef {import("./camera.js").Camera} Camera */

const MOST_DEVICE_PIXELS = 6e6, LARGEST_CUBE = 96;

/**
 * The lowest corner of the voxels' anchor, in the scene.
 * @param {Voxels} voxels @param {Camera} camera
 */
export function anchorPlace(voxels, camera) {
    const side = voxels.side / camera.scale;
    return [0, 1, 2].map(k => k < camera.axes.length ? camera.place(camera.axes[k], voxels.anchor[k]) : -side / 2);
}

export class Renderer {
    #three;
    #scene = new THREE.Scene();
    #points;
    #largestPoint;
    /** @type {?Voxels} */
    #voxels = null;

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        const context = canvas.getContext("webgl2", {antialias: false});
        if (!context) throw new Error("the viewer needs WebGL 2, which this browser lacks or has turned off");
        this.#largestPoint = context.getParameter(context.ALIASED_POINT_SIZE_RANGE)[1];
        this.#three = new THREE.WebGLRenderer({canvas, context, alpha: true});
        this.#three.sortObjects = false;
        const material = new THREE.RawShaderMaterial({vertexShader: VERTEX_SHADER, fragmentShader: FRAGMENT_SHADER});
        this.#points = new THREE.Points(new THREE.BufferGeometry(), material);
        this.#points.frustumCulled = false;
        this.#scene.add(this.#points);
    }

    /** In pixels. */
    get largestCube() {
        return Math.min(LARGEST_CUBE, (this.#largestPoint - 1) / Math.sqrt(3) / this.#three.getPixelRatio());
    }

    /**
     * Drawing at twice the size smooths the edges, which multisampling cannot do for points.
     * @param {Camera} camera
     */
    resize({width, height}) {
        this.#three.setPixelRatio(
            Math.min(Math.max(devicePixelRatio, 2), Math.sqrt(MOST_DEVICE_PIXELS / width / height)));
        this.#three.setSize(width, height, false);
    }

    /** @param {Voxels} voxels */
    #upload(voxels) {
        this.#voxels = voxels;
        this.#points.geometry.dispose();
        const geometry = this.#points.geometry = new THREE.BufferGeometry();
        geometry.setAttribute("position", new THREE.BufferAttribute(voxels.positions, 3));
        geometry.setAttribute("neighbours", new THREE.BufferAttribute(voxels.neighbours, 3));
        geometry.setAttribute("tone", new THREE.BufferAttribute(voxels.tones, 1, true));
    }

    /** @param {Voxels} voxels @param {Camera} camera @param {import("./theme.js").Theme} theme */
    draw(voxels, camera, theme) {
        if (voxels !== this.#voxels) this.#upload(voxels);
        const side = voxels.side / camera.scale, ratio = this.#three.getPixelRatio(), canvas = this.#three.domElement;
        const [x, y, z] = anchorPlace(voxels, camera);
        this.#points.position.set(x, y, z);
        this.#points.scale.set(side, side, side);
        const leastSide = Math.max(1, Math.min(7 / voxels.count ** 0.15, 3)); // the fewer, the larger the dots
        const uniforms = {
            toLattice: camera.basis.flat(),
            viewport: [canvas.width, canvas.height],
            side: Math.max(side, leastSide) * ratio,
            outline: side < 6 ? 0 : Math.max(0.5 / side, 0.025),
            isFlat: camera.isFlat,
            eyeDistance: EYE_DISTANCE,
            fogDepth: Math.min(camera.width, camera.height) / 2,
            ramp: rampFor(theme, voxels.key).flatMap(colour => new THREE.Color(colour).toArray()),
            background: new THREE.Color(theme.stage),
        };
        for (const [name, value] of Object.entries(uniforms)) this.#points.material.uniforms[name] = {value};
        this.#three.render(this.#scene, camera.three);
    }
}
