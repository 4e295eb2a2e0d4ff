// The colours of the light and the dark theme, which style.css holds.

/** @typedef {ReturnType<typeof readTheme>} Theme */

export function readTheme() {
    const style = getComputedStyle(document.documentElement);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
    return {
        isDark: document.documentElement.classList.contains("dark"),
        stage: colour("stage"),
        wall: colour("wall"),
        line: colour("line"),
        faint: colour("faint"),
        text: colour("text"),
        ramp: colour("ramp").split(/\s+/),
        font: style.fontFamily,
    };
}

/**
 * The colours from tone 0 to 255. On a light page more cells are darker, but higher places are brighter.
 * @param {Theme} theme @param {import("./colouring.js").Key} key
 */
export function rampFor(theme, key) {
    return key.isPosition && !theme.isDark ? [...theme.ramp].reverse() : theme.ramp;
}
