// Runs before the page's own code. It sees only what a user does: pixels and text.
{
    // Otherwise WebGL discards its pixels once they are shown.
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function(kind, options) {
        return getContext.call(this, kind, {...options, preserveDrawingBuffer: true});
    };

    // The page is not busy while it only asks for the status, which may show that it needs a view.
    let requests = 0;
    const send = window.fetch;
    window.fetch = async (...parameters) => {
        requests++;
        try {
            const response = await send(...parameters);
            await response.clone().arrayBuffer();
            return response;
        } finally {
            requests--;
        }
    };

    const element = id => document.getElementById(id);

    /** A number for each CSS pixel of the canvas: 0 where nothing is drawn. */
    const readPixels = () => {
        const canvas = element("cubes"), {clientWidth: width, clientHeight: height} = canvas;
        const context = new OffscreenCanvas(width, height).getContext("2d", {willReadFrequently: true});
        context.drawImage(canvas, 0, 0, width, height);
        return {width, pixels: new Uint32Array(context.getImageData(0, 0, width, height).data.buffer)};
    };

    /** For each of a flat picture's two axes, a map from a coordinate to the pixel in its middle. */
    const readRulers = () => {
        const canvas = element("cubes"), {left, top} = canvas.getBoundingClientRect();
        return [canvas.clientWidth, canvas.clientHeight].map((length, k) => {
            const spans = new Map();
            for (let at = 0; at < length; at++) {
                canvas.dispatchEvent(new PointerEvent("pointermove", {clientX: left + at, clientY: top + at}));
                const coordinate = element("pointer").textContent.match(/-?\b\d+/g)[k];
                spans.set(coordinate, [spans.get(coordinate)?.[0] ?? at, at]);
            }
            return new Map([...spans].map(([coordinate, [first, last]]) => [coordinate, (first + last) >> 1]));
        });
    };

    window.probe = {
        async settle() {
            for (let calmFrames = 0; calmFrames < 4;) {
                await new Promise(requestAnimationFrame);
                const isCalm = !requests && document.body.ariaBusy === "false" && !document.querySelector(".waiting");
                calmFrames = isCalm ? calmFrames + 1 : 0;
            }
        },

        unfold(id) {
            element(id).closest("details")?.setAttribute("open", "");
        },

        picture() {
            const {width, pixels} = readPixels();
            let hash = 0, area = 0, left = width, right = 0, top = -1, bottom = 0;
            pixels.forEach((pixel, at) => {
                hash = (Math.imul(hash, 31) + pixel) | 0;
                if (!pixel) return;
                area++;
                [left, right, bottom] = [Math.min(left, at % width), Math.max(right, at % width), at / width | 0];
                if (top < 0) top = bottom;
            });
            return {hash, area, x: (left + right) / 2, y: (top + bottom) / 2, width: right - left + 1};
        },

        cells() {
            const {width, pixels} = readPixels(), [columns, rows] = readRulers();
            const filled = row => [...columns].filter(([, column]) => pixels[row * width + column]);
            return [...rows].flatMap(([y, row]) => filled(row).map(([x]) => [x, y]));
        },

        placeOf([x, y]) {
            const {left, top} = element("cubes").getBoundingClientRect(), [columns, rows] = readRulers();
            return [left + columns.get(x), top + rows.get(y)];
        },

        /** Of a PNG, at fractions of its width and height. */
        async colourIn(base64, [x, y]) {
            const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), c => c.charCodeAt(0))]));
            const context = new OffscreenCanvas(1, 1).getContext("2d");
            context.drawImage(image, -Math.round(x * image.width), -Math.round(y * image.height));
            return [...context.getImageData(0, 0, 1, 1).data];
        },

        paste(text) {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        },
    };
}
