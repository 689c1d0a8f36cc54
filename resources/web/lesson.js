// Turns a lesson's pages and takes its answers. For an assignment, it keeps the work and saves the hand-in.
/* global part, players */
"use strict";

/** @typedef {{page: number, answer?: string, choice?: number, set?: Record<string, number>}} Work */

/** @param {HTMLElement[]} sections */
function turnPages(sections) {
    const previous = part(document, ".pages .previous", HTMLButtonElement);
    const next = part(document, ".pages .next", HTMLButtonElement);
    let current = Math.min(Math.max(parseInt(location.hash.slice(1)) || 1, 1), sections.length) - 1;
    /** @param {number} way */
    const turn = (way) => {
        current += way;
        sections.forEach((section, index) => (section.hidden = index !== current));
        previous.disabled = current === 0;
        next.disabled = current === sections.length - 1;
        if (way === 0) return;
        location.replace(`#${current + 1}`);
        part(sections[current], "h2", HTMLElement).focus();
    };
    previous.onclick = () => turn(-1);
    next.onclick = () => turn(1);
    part(document, ".pages", HTMLElement).hidden = false;
    turn(0);
}

/**
 * @param {HTMLElement} task
 * @param {boolean} isRight
 * @param {string} text
 */
function showStatus(task, isRight, text) {
    const status = part(task, ".status", HTMLElement);
    status.textContent = text;
    status.classList.toggle("right", isRight);
}

/**
 * As model/lessons/typedanswer.h reads it.
 * @param {string} typed
 * @param {boolean} isPercentage
 * @returns {number} NaN unless it holds exactly one number
 */
function numberIn(typed, isPercentage) {
    const plain = isPercentage ? typed.replace(",", ".") : typed.replace(/(?<=\d)[, ](?=\d{3}(?!\d))/g, "");
    const [, digits, rest = ""] = /^\D*?(-?(?<!\.)\d+(?:\.\d*)?)(\D*)$/.exec(plain) ?? [];
    if (/^ *(k|ki?b)\b/i.test(rest)) return Number(digits) * 2 ** 10;
    return Number(digits) * (/^ *mi?b\b/i.test(rest) ? 2 ** 20 : 1);
}

/**
 * @param {HTMLFormElement} form
 * @param {Player} player
 */
function checkQuestion(form, player) {
    const answer = part(form, ".answer", HTMLDetailsElement);
    answer.ontoggle = () => player.reveal();
    form.onchange = () => {
        const picked = form.querySelector(":checked");
        if (!picked) return;
        const isRight = picked.hasAttribute("data-right");
        for (const why of form.querySelectorAll(".why"))
            why.toggleAttribute("hidden", isRight || !why.previousElementSibling?.contains(picked));
        showStatus(form, isRight, isRight ? "Right." : "Not quite.");
        answer.open ||= isRight;
    };
    form.addEventListener("submit", () => {
        const { value, dataset } = part(form, "[name=answer]", HTMLInputElement);
        const tolerance = Number(dataset.tolerance);
        const isRight = Math.abs(numberIn(value, tolerance > 0) - Number(dataset.value)) <= tolerance;
        showStatus(form, isRight, isRight ? "Right." : "Not quite.");
        answer.open = true;
    });
}

/**
 * @param {HTMLElement} task
 * @param {Player} player
 */
function followChallenge(task, player) {
    const show = () => {
        const { met = false, status = "" } = player.state();
        showStatus(task, met, met ? "Solved." : `Not yet. ${status}`);
        part(task, ".solved", HTMLElement).hidden = !met;
    };
    player.figure.addEventListener("statechange", show);
    show();
}

/**
 * @param {HTMLElement} section
 * @returns {Work[]} nothing, or the page's one piece of work
 */
function workOn(section) {
    const page = Number(section.dataset.page);
    const fields = [...section.querySelectorAll("input")];
    const typed = fields.find((field) => field.matches("form [name=answer]") && field.value);
    const picked = fields.find((field) => field.checked);
    const sliders = section.querySelector(".challenge") ? fields.filter((field) => field.matches(".setting")) : [];
    if (typed) return [{ page, answer: typed.value }];
    if (picked) return [{ page, choice: Number(picked.value) }];
    if (sliders.every((slider) => slider.value === slider.defaultValue)) return [];
    return [{ page, set: Object.fromEntries(sliders.map((slider) => [slider.name, slider.valueAsNumber])) }];
}

/**
 * @param {HTMLElement} section
 * @param {Work} work
 */
function restoreWork(section, work) {
    for (const field of section.querySelectorAll("input")) {
        if (field.matches(".setting")) field.value = String(work.set?.[field.name] ?? field.value);
        else if (field.type === "radio") field.checked = Number(field.value) === work.choice;
        else if (field.name === "answer") field.value = work.answer ?? "";
    }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement[]} sections
 */
function keepHomework(form, sections) {
    const { format, version, assignment } = form.dataset;
    const name = part(form, "input", HTMLInputElement);
    const note = part(form, ".note", HTMLElement);
    const handIn = () => {
        const work = sections.flatMap(workOn);
        return { format, version: Number(version), assignment, title: document.title, name: name.value.trim(), work };
    };
    /** @param {(storage: Storage, key: string) => void} use */
    const withStorage = (use) => {
        try {
            use(localStorage, `coalescope ${assignment}`);
            note.textContent = "Your work is kept in this browser. At the end, save the hand-in and send it.";
        } catch {
            note.textContent = "This browser does not keep your work. Save the hand-in before you close the page.";
            window.onbeforeunload = (event) => event.preventDefault();
        }
    };
    withStorage((storage, key) => {
        /** @type {{name: string, work: Work[]}} */
        const kept = JSON.parse(storage.getItem(key) ?? '{"name": "", "work": []}');
        name.value = kept.name;
        for (const work of kept.work) restoreWork(sections[work.page - 1], work);
    });
    document.addEventListener("input", () => {
        withStorage((storage, key) => storage.setItem(key, JSON.stringify(handIn())));
    });
    form.addEventListener("submit", () => {
        const open = sections.filter((section) => section.querySelector(".task") && workOn(section).length === 0);
        const pages = open.map((section) => section.dataset.page).join(", ");
        if (pages && !confirm(`You have not worked on page ${pages}. Hand in anyway?`)) return;
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob([JSON.stringify(handIn(), null, 2)], { type: "application/json" }));
        link.download = `hand-in ${name.value.trim()}.json`;
        link.click();
        note.textContent = `Your browser has saved “${link.download}”. Send that file to your teacher.`;
    });
}

/** @param {Player[]} figures one for each page */
function startLesson(figures) {
    const sections = [...document.querySelectorAll("section")];
    const handInForm = document.querySelector(".hand-in");
    document.addEventListener("submit", (event) => event.preventDefault());
    if (handInForm instanceof HTMLFormElement) keepHomework(handInForm, sections);
    sections.forEach((section, index) => {
        const task = section.querySelector(".task");
        if (task instanceof HTMLFormElement && !handInForm) checkQuestion(task, figures[index]);
        if (task instanceof HTMLElement && task.matches(".challenge")) followChallenge(task, figures[index]);
        figures[index].showState();
    });
    turnPages(sections);
}

players.then(startLesson);
