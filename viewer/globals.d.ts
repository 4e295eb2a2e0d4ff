// The parts of three.js r111 that the page uses, since Debian's package has no types for them.
declare namespace THREE {
    const MOUSE: {PAN: number};
    const TOUCH: {PAN: number};
    class Vector3 {
        set(x: number, y: number, z: number): this;
        sub(other: Vector3): this;
        toArray(): number[];
    }
    class Color {
        constructor(css: string);
        toArray(): number[];
    }
    class Object3D {
        position: Vector3;
        scale: Vector3;
        up: Vector3;
        matrixWorld: {elements: number[]};
        frustumCulled: boolean;
        add(child: Object3D): this;
        lookAt(x: number, y: number, z: number): void;
        updateMatrixWorld(): void;
    }
    class Scene extends Object3D {}
    class OrthographicCamera extends Object3D {
        constructor(left: number, right: number, top: number, bottom: number, near: number, far: number);
        zoom: number;
        updateProjectionMatrix(): void;
    }
    class OrbitControls {
        constructor(camera: OrthographicCamera, element: HTMLElement);
        target: Vector3;
        mouseButtons: {LEFT: number|null};
        touches: {ONE: number|null};
        addEventListener(type: "change", listener: () => void): void;
        dispose(): void;
    }
    class BufferAttribute {
        constructor(array: ArrayLike<number>, itemSize: number, normalized?: boolean);
    }
    class BufferGeometry {
        setAttribute(name: string, attribute: BufferAttribute): this;
        dispose(): void;
    }
    class RawShaderMaterial {
        constructor(parameters: {vertexShader: string, fragmentShader: string});
        uniforms: Record<string, {value: unknown}>;
    }
    class Points extends Object3D {
        constructor(geometry: BufferGeometry, material: RawShaderMaterial);
        geometry: BufferGeometry;
        material: RawShaderMaterial;
    }
    class WebGLRenderer {
        constructor(parameters: {canvas: HTMLCanvasElement, context: WebGL2RenderingContext, alpha: boolean});
        domElement: HTMLCanvasElement;
        sortObjects: boolean;
        getPixelRatio(): number;
        setPixelRatio(ratio: number): void;
        setSize(width: number, height: number, updatesStyle: boolean): void;
        render(scene: Scene, camera: OrthographicCamera): void;
    }
}

// Browsers have had this since 2023, but TypeScript 4.8 does not know it.
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
    constructor(format: "gzip");
}
