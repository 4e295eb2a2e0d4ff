// Which of the 27 places round each cube are filled. That shades the hollows, and finds the cubes that cannot be seen.

const MOST_BITS = 2 ** 28, LIMITED_RADIUS = 160;

/**
 * The corners of the box round the positions.
 * @param {Float32Array} positions
 */
export function boundsOf(positions) {
    const low = [0, 0, 0], high = [0, 0, 0];
    for (let k = 0; k < 3; k++) {
        let least = positions[k], most = least;
        for (let at = k; at < positions.length; at += 3) {
            if (positions[at] < least) least = positions[at];
            if (positions[at] > most) most = positions[at];
        }
        [low[k], high[k]] = [least, most];
    }
    return {low, high};
}

/**
 * The corners of the region to look in: all the positions if a bitmap can hold them, and else those near 0.
 * @param {Float32Array} positions
 */
function chooseRegion(positions) {
    const {low, high} = boundsOf(positions);
    const volume = (high[0] - low[0] + 3) * (high[1] - low[1] + 3) * (high[2] - low[2] + 3);
    if (volume <= MOST_BITS) return {low, high, radius: Infinity};
    return {low: low.fill(-LIMITED_RADIUS), high: high.fill(LIMITED_RADIUS), radius: LIMITED_RADIUS};
}

/**
 * Fills a plane of 3 x 3 bits for each z, x fastest. Returns the distance from 0 within which it has done so.
 * @param {Float32Array} positions @param {Uint16Array} neighbours
 */
export function findNeighbours(positions, neighbours) {
    if (!positions.length) return Infinity;
    const {low, high, radius} = chooseRegion(positions);
    const [width, depth, height] = high.map((most, k) => most - low[k] + 3), plane = width * depth;
    const bitmap = new Uint8Array((plane * height >> 3) + 2), corners = new Int32Array(positions.length / 3).fill(-1);
    for (let i = 0; i < corners.length; i++) {
        const x = positions[3 * i] - low[0], y = positions[3 * i + 1] - low[1], z = positions[3 * i + 2] - low[2];
        if (x < 0 || y < 0 || z < 0 || x > width - 3 || y > depth - 3 || z > height - 3) continue;
        corners[i] = x + y * width + z * plane;
        const bit = corners[i] + 1 + width + plane;
        bitmap[bit >> 3] |= 1 << (bit & 7);
    }
    const row = (/** @type {number} */ bit) => (bitmap[bit >> 3] | bitmap[(bit >> 3) + 1] << 8) >> (bit & 7) & 7;
    for (let i = 0; i < corners.length; i++)
        for (let z = 0, bit = corners[i]; z < 3 && bit >= 0; z++, bit += plane)
            neighbours[3 * i + z] = row(bit) | row(bit + width) << 3 | row(bit + 2 * width) << 6;
    return radius;
}
