// The world of `ndlife view`, which the page asks for what it needs.
import {decodeView} from "./decode.js";

/** @typedef {Record<string, string>} Parameters */

/**
 * @typedef {object} Status
 * @property {import("./decode.js").Header} world
 * @property {boolean} running
 * @property {boolean} rewinds
 * @property {number} speed
 * @property {number} changes It differs whenever the cells do.
 * @property {number} worlds It differs when the world has been replaced.
 * @property {number} notices
 * @property {string} notice
 * @property {string} device
 * @property {string} words The rule in words.
 * @property {[number, number][]} history Generations since the first, and population.
 */

export class Unreachable extends Error {}

export class LiveSource {
    /**
     * A box that holds the whole run, if that is known.
     * @type {?import("./lattice.js").Box}
     */
    runBounds = null;
    #censuses = new AbortController();

    /** @param {string} path @param {Parameters} parameters @param {RequestInit} options */
    async request(path, parameters = {}, options = {}) {
        const token = new URLSearchParams(location.search).get("token") ?? "";
        const url = `${path}?${new URLSearchParams({...parameters, token})}`;
        const response = await fetch(url, options).catch(() => {
            if (options.signal?.aborted) throw new Error("the listing of objects was cancelled");
            throw new Unreachable("ndlife does not answer: it has stopped, or the tunnel has closed");
        });
        if (!response.ok) throw new Error((await response.text()).trim());
        return response;
    }

    /** @returns {Promise<Status>} */
    async status() {
        return (await this.request("status")).json();
    }

    /** @param {Parameters} parameters */
    async view(parameters) {
        return decodeView(new Uint8Array(await (await this.request("view", parameters)).arrayBuffer()));
    }

    /**
     * It can take long, and the world stands still meanwhile, so any command cancels it.
     * @param {string} path @param {Parameters} parameters
     */
    async census(path, parameters) {
        return (await this.request(path, parameters, {signal: this.#censuses.signal})).json();
    }

    /** @returns {Promise<bigint[]>} */
    async firstCell() {
        return (await (await this.request("first")).json()).map(BigInt);
    }

    /** @param {string} name @param {Parameters} parameters @param {Blob | string} [body] */
    async command(name, parameters, body) {
        this.#censuses.abort();
        this.#censuses = new AbortController();
        await this.request(name, parameters, {method: "POST", body});
    }
}
