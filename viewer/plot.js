// The plot of population against generation.
import {element, setText} from "./dom.js";
import {amountText} from "./lattice.js";

/**
 * It draws in a square of side 100, which the page stretches.
 * @param {[number, number][]} history @param {number} [mark] The index of the present sample; by default, the last.
 */
export function drawPlot(history, mark = history.length - 1) {
    if (!history.length) return;
    const populations = history.map(([, population]) => population), span = history[history.length - 1][0] || 1;
    const least = Math.min(...populations), most = Math.max(...populations);
    const isLogarithmic = least > 0 && most >= 1e5 * least;
    const height = (/** @type {number} */ population) =>
        isLogarithmic ? Math.log(population) / Math.log(most) : population / (most || 1);
    const points = history.map(([age, population]) => [100 * age / span, 96 - 92 * height(population)]);
    if (points.length === 1) points.push([100, points[0][1]]);
    element("plot-line", SVGElement).setAttribute("points", points.join(" "));
    element("plot-area", SVGElement).setAttribute("points", `0,100 ${points.join(" ")} 100,100`);
    element("plot-mark", SVGElement).setAttribute("d", `M${points[mark]}h0`);
    setText("plot-peak", `peak ${amountText(most)}${isLogarithmic ? ", log scale" : ""}`);
}
