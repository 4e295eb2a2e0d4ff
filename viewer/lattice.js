// Coordinates and boxes. A coordinate is a bigint, since a number is exact only up to 2^53.

/** @typedef {{min: bigint[], max: bigint[]}} Box Inclusive. */
/** @typedef {{min: string[], max: string[]}} BoxText As JSON has it. */

export const LEAST = -(2n ** 63n);
export const MOST = 2n ** 63n - 1n;

/** @param {number} axis */
export function axisName(axis) {
    return "xyzw"[axis] ?? `x${axis}`;
}

/** @param {number} length */
export function indices(length) {
    return Array.from({length}, (_, index) => index);
}

/** @param {bigint} a @param {bigint} b */
export function lesser(a, b) {
    return a < b ? a : b;
}

/** @param {bigint} a @param {bigint} b */
export function greater(a, b) {
    return a > b ? a : b;
}

/** @param {bigint} coordinate */
export function withinLattice(coordinate) {
    return greater(LEAST, lesser(coordinate, MOST));
}

/**
 * The highest multiple of `step` that is not above the value.
 * @param {bigint} value @param {bigint} step
 */
export function roundDown(value, step) {
    return value - (value % step + step) % step;
}

/** @param {BoxText} text @returns {Box} */
export function parseBox(text) {
    return {min: text.min.map(BigInt), max: text.max.map(BigInt)};
}

/**
 * As the command line takes it: 1000, 1e3 or 2^10.
 * @param {string} text
 */
export function parseCoordinate(text) {
    const [, sign, digits, kind, power] = text.trim().match(/^([-−+]?)(\d+)(?:([e^])(\d\d?))?$/) ?? [];
    if (!digits) throw new Error(`"${text}" is not a whole number, written like 1000, 1e6 or 2^40`);
    const size = kind === "^" ? BigInt(digits) ** BigInt(power) : BigInt(digits) * 10n ** BigInt(power ?? 0);
    const coordinate = sign === "" || sign === "+" ? size : -size;
    if (withinLattice(coordinate) !== coordinate) throw new Error(`${text} is past the range of int64`);
    return coordinate;
}

/** @param {Box} box */
export function middleOf(box) {
    return box.min.map((min, axis) => (min + box.max[axis] + 1n) >> 1n);
}

/** @param {Box} box */
export function longestSide(box) {
    return box.min.map((min, axis) => box.max[axis] - min + 1n).reduce(greater);
}

/** @param {Box} box @param {Box} other */
export function covers(box, other) {
    return box.min.every((min, axis) => min <= other.min[axis] && other.max[axis] <= box.max[axis]);
}

/** @param {Box} box @param {Box} other @returns {Box} */
export function unite(box, other) {
    return {
        min: box.min.map((min, axis) => lesser(min, other.min[axis])),
        max: box.max.map((max, axis) => greater(max, other.max[axis])),
    };
}

/**
 * As --window takes it.
 * @param {Box} box
 */
export function windowText(box) {
    return box.min.map((min, axis) => `${axisName(axis)}=${withinLattice(min)}:${withinLattice(box.max[axis])}`).join();
}

/**
 * With commas, or as 1.23e45 if it has more than 20 digits.
 * @param {bigint} count
 */
export function countText(count) {
    return count < 10n ** 20n ? count.toLocaleString("en") : Number(count).toExponential(2).replace("+", "");
}

/**
 * As 1.2M.
 * @param {number} amount
 */
export function amountText(amount) {
    if (amount >= 1e15) return amount.toExponential(1).replace("+", "");
    return amount.toLocaleString("en", {notation: amount < 1e4 ? "standard" : "compact", maximumFractionDigits: 1});
}
