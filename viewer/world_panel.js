// Changing the rule, and starting anew from a named rule or from a pattern that is pasted, chosen or dropped.
import {attempt, element, make, on, setText} from "./dom.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const MOST_PATTERN_BYTES = 64 * 2 ** 20;

/**
 * The server refuses a larger one too, but a browser that is still sending may miss its reply.
 * @param {Viewer} viewer @param {Blob} pattern
 */
async function openPattern(viewer, pattern) {
    if (pattern.size > MOST_PATTERN_BYTES)
        throw new Error("the page opens files of up to 64 MiB; give a larger one to ndlife view as its file");
    await viewer.command("pattern", {keep: `${element("keep", HTMLInputElement).checked}`}, pattern).catch(error => {
        throw new Error(error.message.replace(/^<text>/, () => pattern instanceof File ? pattern.name : "the text"));
    });
    element("named", HTMLSelectElement).value = "";
}

/** @param {import("./live_source.js").LiveSource} source */
async function listNamedRules(source) {
    /** @type {{rules: {name: string, rule: string, dims: number}[]}} */
    const {rules} = await (await source.request("rules")).json();
    for (const dims of new Set(rules.map(rule => rule.dims))) {
        const options = rules.map((rule, index) => make("option", {value: `${index}`, title: rule.rule}, rule.name))
                            .filter((_, index) => rules[index].dims === dims);
        element("named", HTMLElement).append(make("optgroup", {label: `${dims}D`}, ...options));
    }
}

/** @param {Viewer} viewer @param {import("./live_source.js").LiveSource} source */
export function setUpWorldPanel(viewer, source) {
    const rule = element("rule", HTMLInputElement), named = element("named", HTMLSelectElement);
    const file = element("file", HTMLInputElement), text = element("pattern", HTMLTextAreaElement);
    on("rule-form", "submit", () => viewer.command("rule", {rule: rule.value}).then(() => named.value = ""));
    on("named", "change", () => viewer.command("named", {index: named.value}));
    on("load", "click", () => openPattern(viewer, new Blob([text.value])));
    on("open", "click", () => file.click());
    on("file", "change", async () => {
        const chosen = file.files?.[0];
        try {
            if (chosen) await openPattern(viewer, chosen);
        } finally {
            file.value = "";
        }
    });
    document.addEventListener("paste", event => {
        const pasted = event.clipboardData?.getData("text");
        const isInField = event.target instanceof Element && event.target.matches("input:not([type]), textarea");
        if (!pasted || isInField) return;
        text.value = pasted; // which waits for Enter, since a stray paste must not end a long run
        element("pattern-section", HTMLDetailsElement).open = true;
        element("load", HTMLElement).focus();
    });
    document.addEventListener("dragover", event => event.preventDefault());
    document.addEventListener("drop", event => {
        const dropped = event.dataTransfer?.files[0];
        if (!dropped) return;
        event.preventDefault();
        attempt(() => openPattern(viewer, dropped));
    });

    let shownRule = "";
    viewer.addEventListener("change", () => {
        if (shownRule !== viewer.status.world.rule) rule.value = shownRule = viewer.status.world.rule;
        setText("words", viewer.status.words);
    });
    return listNamedRules(source);
}
