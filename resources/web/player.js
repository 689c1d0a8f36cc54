// Shows the frames that Coalescope drew for this page. It counts nothing and knows no rule of any GPU.
/* exported players */
"use strict";

/** @typedef {{paint?: string[], lanes?: string, tip?: string}} Look Fill and stroke, light then dark; or a hotspot. */
/** @typedef {[shape: number, look: number]} Item */
/** @typedef {[height: number, description: number, runs: number[]]} Frame */
/** @typedef {{rest: number, films: Frame[][], totals?: string[], met?: boolean, status?: string}} State */
/**
 * @typedef {{forms: string[], shapes: number[][], looks: Look[], pool: number[][], texts: string[], widths: number[],
 *     font: string, first: number[][], states: State[], secret: State | null}} Data
 */

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function part(parent, selector, type) {
    const found = parent.querySelector(selector);
    if (!(found instanceof type)) throw new Error(`The page has no ${selector}`);
    return found;
}

/**
 * @param {string} name
 * @param {Record<string, string>} attributes
 */
function svgElement(name, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
}

/**
 * A shape's numbers come as steps from the last shape of its form, and the pool's shapes as steps from one another.
 * @param {Data} data
 */
function addUpSteps({ shapes, pool }) {
    /** @type {number[][]} */
    const lastOfForm = [];
    for (const shape of shapes) {
        for (let at = 2; at < shape.length; ++at) shape[at] += lastOfForm[shape[0]]?.[at] ?? 0;
        lastOfForm[shape[0]] = shape;
    }
    for (let at = 1; at < pool[0].length; ++at) pool[0][at] += pool[0][at - 1];
}

/**
 * @param {number[][]} pool its shapes and its looks
 * @param {Item[]} before
 * @param {number[]} runs pairs of a length and a start: in the pool, or in `before` where the length is negative
 */
function itemsOf([shapes, looks], before, runs) {
    /** @type {Item[]} */
    const items = [];
    for (let run = 0; run < runs.length; run += 2) {
        const [length, start] = [runs[run], runs[run + 1]];
        for (let at = start; at < start + Math.abs(length); ++at)
            items.push(length < 0 ? before[at] : [shapes[at], looks[at]]);
    }
    return items;
}

class Player {
    /**
     * @param {HTMLElement} figure
     * @param {Data} data
     */
    constructor(figure, data) {
        this.figure = figure;
        this.data = data;
        addUpSteps(data);
        this.isSecret = data.secret !== null;
        this.picture = part(figure, ".picture", HTMLElement);
        this.scrubber = part(figure, ".scrubber", HTMLInputElement);
        this.sliders = [...figure.querySelectorAll("input")].filter((input) => input.matches(".setting"));
        this.gpu = figure.querySelector("select");
        /** @type {Map<EventTarget | null, {lanes: bigint, tip: string}>} */
        this.spots = new Map();
        this.step = 0;
        this.lane = -1;
        this.timer = 0;

        this.picture.tabIndex = 0;
        this.picture.setAttribute("role", "group");
        this.picture.setAttribute("aria-label", "Space plays, Left and Right step, and with Shift they pick a lane");
        part(figure, ".controls", HTMLElement).hidden = false;
        part(figure, ".results", HTMLElement).hidden = false;
        this.listen();
        this.showState();
    }

    listen() {
        part(this.figure, ".play", HTMLElement).onclick = () => this.togglePlay();
        part(this.figure, ".back", HTMLElement).onclick = () => this.seek(this.step - 1);
        part(this.figure, ".forward", HTMLElement).onclick = () => this.seek(this.step + 1);
        part(this.figure, ".settings", HTMLElement).oninput = () => this.showState();
        this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
        this.picture.onpointerover = (event) => this.light(this.spots.get(event.target));
        // A finger leaves as soon as it has tapped.
        this.picture.onpointerleave = (event) => event.pointerType === "mouse" && this.light();
        this.picture.onkeydown = (event) => this.press(event);
        darkScheme.addEventListener("change", () => this.draw());
        let layout = this.layout();
        new ResizeObserver(() => {
            if (layout !== this.layout()) requestAnimationFrame(() => this.draw());
            layout = this.layout();
        }).observe(this.picture);
    }

    /** @returns {State} */
    state() {
        if (this.isSecret && this.data.secret) return this.data.secret;
        let index = this.gpu?.selectedIndex ?? 0;
        for (const { min, max, step, value } of this.sliders)
            index = index * ((+max - +min) / +step + 1) + (+value - +min) / +step;
        return this.data.states[index];
    }

    layout() {
        const narrowestForWide = 560;
        return (this.picture.clientWidth || innerWidth) < narrowestForWide ? 1 : 0;
    }

    reveal() {
        this.isSecret = false;
        this.showState();
    }

    showState() {
        const state = this.state();
        const { totals = [] } = state;
        for (const slider of this.sliders) slider.nextElementSibling?.replaceChildren(slider.value);
        const lines = totals.map((innerText) => Object.assign(document.createElement("li"), { innerText }));
        part(this.figure, ".totals", HTMLElement).replaceChildren(...lines);
        part(this.figure, ".transport", HTMLElement).hidden = this.data.states.length === 0 || this.isSecret;
        this.scrubber.max = String(state.films[0].length - 1);
        this.seek(state.rest);
        this.figure.dispatchEvent(new Event("statechange"));
    }

    /** @param {number} step */
    seek(step) {
        clearInterval(this.timer);
        this.timer = 0;
        this.step = Math.min(Math.max(step, 0), +this.scrubber.max);
        this.draw();
    }

    togglePlay() {
        const millisecondsPerStep = +this.scrubber.max > 12 ? 350 : 1100;
        const wasPlaying = this.timer !== 0;
        this.seek(this.step === +this.scrubber.max ? 0 : this.step);
        if (wasPlaying || +this.scrubber.max === 0) return;
        this.timer = window.setInterval(() => {
            if (++this.step === +this.scrubber.max) this.seek(this.step);
            else this.draw();
        }, millisecondsPerStep);
        this.draw();
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (way && event.shiftKey) this.pickLane(way);
        else if (way) this.seek(this.step + way);
        else if (event.key === "Home" || event.key === "End") this.seek(event.key === "End" ? Infinity : 0);
        else if (event.key === " ") this.togglePlay();
        else return;
        event.preventDefault();
    }

    /** @param {number} way */
    pickLane(way) {
        // A lane's own chip is drawn after what it touches, and has the most to say.
        const single = [...this.spots.values()].filter(({ lanes }) => (lanes & (lanes - 1n)) === 0n);
        const lanes = [...new Map(single.map((spot) => [spot.lanes, spot])).values()];
        lanes.sort((a, b) => Number(a.lanes - b.lanes));
        this.lane = Math.min(Math.max(this.lane + way, 0), lanes.length - 1);
        this.light(lanes[this.lane]);
    }

    /** @param {{lanes: bigint, tip: string}} [pointed] */
    light(pointed) {
        for (const [element, { lanes }] of this.spots)
            if (element instanceof Element) element.classList.toggle("lit", Boolean(lanes & (pointed?.lanes ?? 0n)));
        part(this.figure, ".tip", HTMLElement).textContent = pointed?.tip ?? "";
    }

    draw() {
        const layout = this.layout();
        const film = this.state().films[layout];
        let items = itemsOf(this.data.pool, [], this.data.first[layout]);
        for (const [, , runs] of film.slice(0, this.step + 1)) items = itemsOf(this.data.pool, items, runs);

        const description = this.data.texts[film[this.step][1]];
        const svg = svgElement("svg", {
            viewBox: `0 0 ${this.data.widths[layout]} ${film[this.step][0]}`,
            role: "img",
            "aria-label": description,
            "font-family": this.data.font,
            "text-rendering": "geometricPrecision",
        });
        this.spots.clear();
        svg.append(...items.map((item) => this.elementOf(item)));
        this.picture.replaceChildren(svg);
        this.light();

        this.scrubber.value = String(this.step);
        part(this.figure, ".description", HTMLElement).textContent = description;
        part(this.figure, ".position", HTMLElement).textContent = `${this.step + 1} of ${film.length}`;
        part(this.figure, ".play", HTMLElement).textContent = this.timer ? "Pause" : "Play";
    }

    /** @param {Item} item */
    elementOf([shape, look]) {
        const [form, text, ...tenths] = this.data.shapes[shape];
        const filled = this.data.forms[form].replace(/#/g, () => String(Number(tenths.shift()) / 10));
        const [name, attributes] = JSON.parse(filled);
        const { paint, lanes = "0", tip = "" } = this.data.looks[look];
        const [fill, stroke] = paint?.slice(darkScheme.matches ? 2 : 0) ?? [];
        const element = svgElement(name, paint ? { ...attributes, fill, stroke } : { ...attributes, class: "spot" });
        element.textContent = this.data.texts[text];
        if (!paint) this.spots.set(element, { lanes: BigInt(lanes), tip });
        return element;
    }
}

/** @param {HTMLElement} figure */
async function startPlayer(figure) {
    const packed = Uint8Array.from(atob(part(figure, "script", HTMLElement).textContent ?? ""), (c) => c.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Player(figure, await new Response(stream).json());
}

const players = Promise.all([...document.querySelectorAll("figure")].map(startPlayer));
