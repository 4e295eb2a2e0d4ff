// Finding and making elements. Text is only ever set as text, never as markup.

/** @template {Element} T @param {string} id @param {new () => T} type @returns {T} */
export function element(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
    return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

/** @param {string} id @param {string} text */
export function setText(id, text) {
    const target = element(id, Element);
    if (target.textContent !== text) target.textContent = text;
}

/** @param {string} id @param {boolean} isShown */
export function show(id, isShown) {
    element(id, HTMLElement).hidden = !isShown;
}

/**
 * It leaves alone a field that the user is typing in.
 * @param {HTMLInputElement} input @param {string} value
 */
export function setValue(input, value) {
    if (input !== document.activeElement || input.type === "range") input.value = value;
}

/** @param {string} text @param {boolean} isError */
export function showMessage(text, isError = false) {
    setText("message-text", text);
    element("message", HTMLElement).classList.toggle("error", isError);
    show("message", text !== "");
}

/** @param {unknown} error */
export function showError(error) {
    showMessage(error instanceof Error ? error.message : String(error), true);
}

/**
 * Runs what the user asked for, and shows its failure.
 * @param {() => unknown} action
 */
export async function attempt(action) {
    showMessage("");
    try {
        await action();
    } catch (error) {
        showError(error);
    }
}

/** @param {string} id @param {string} type @param {() => unknown} action */
export function on(id, type, action) {
    const target = element(id, Element);
    target.addEventListener(type, event => {
        if (type === "submit") event.preventDefault();
        target.classList.add("waiting");
        attempt(action).then(() => target.classList.remove("waiting"));
    });
}
