import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const folder = mkdtempSync(join(tmpdir(), "coalescope-"));
const lesson = resolve("tests/data/homework/lesson.coalescope");
const strided = ["--index", "threadIdx.x * stride + offset"];
const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-background-networking", "--disable-component-update"],
});
after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
});

/** @param {string[]} words */
function coalescope(...words) {
    return execFileSync(String(process.env.COALESCOPE), words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/**
 * Runs `use` on the page, and then fails if that had an error or asked for anything.
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: Page) => Promise<void>} use
 */
async function onPage(name, options, use) {
    const context = await browser.newContext(options);
    const page = await context.newPage();
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => !request.isNavigationRequest() && faults.push(request.url()));
    page.setDefaultTimeout(10000);
    await page.goto(pathToFileURL(join(folder, name)).href);
    await use(page);
    await context.close();
    assert.deepEqual(faults, []);
}

/** @param {Page} page */
async function pictureText(page) {
    await page.locator(".results:visible").first().waitFor();
    return (await page.locator(".picture:visible svg text").allTextContents()).join("\n");
}

coalescope("render", ...strided, "--vary", "stride=1..7:2", "--vary", "offset=0..3", "--arch", "sm_13,sm_90",
    "-o", "figure.html");

test("every state has the numbers of analyze", () => onPage("figure.html", {}, async (page) => {
    for (const [arch, unit] of [["sm_13", "transaction"], ["sm_90", "sector"]]) {
        await page.getByLabel("GPU").selectOption(arch);
        for (const [stride, offset] of ["1", "3", "5", "7"].flatMap((a) => ["0", "1", "2", "3"].map((b) => [a, b]))) {
            await page.getByLabel("stride").and(page.locator("input")).fill(stride);
            await page.getByLabel("offset").and(page.locator("input")).fill(offset);
            const { load } = JSON.parse(coalescope("analyze", ...strided, "--set", `stride=${stride}`,
                "--set", `offset=${offset}`, "--arch", arch, "--json")).totals.global;
            const cost = new RegExp(`\\b${load.transactions} ${unit}`);
            const totals = await page.locator(".totals").innerText();
            assert.match(totals, cost);
            assert.ok(totals.includes(`of ${load.bytes_moved.toLocaleString("en")} B moved`), totals);
            assert.match(await pictureText(page), cost);
            assert.ok((await pictureText(page)).includes(`stride = ${stride}, offset = ${offset}`));
        }
    }
    assert.ok(statSync(join(folder, "figure.html")).size < 1e6);
}));

test("each step has the words of the still figure of that step", () => onPage("figure.html", {}, async (page) => {
    await page.getByLabel("stride").and(page.locator("input")).fill("5");
    const last = Number(await page.getByRole("slider", { name: "Step" }).getAttribute("max"));
    for (let step = 0; step <= last; ++step) {
        await page.getByRole("slider", { name: "Step" }).fill(String(step));
        coalescope("render", ...strided, "--set", "stride=5", "--set", "offset=0", "--arch", "sm_13", "--size", "800",
            "--step", String(step + 1), "-o", "step.svg");
        const labels = [...readFileSync(join(folder, "step.svg"), "utf8").matchAll(/<text[^>]*>([^<]*)/g)];
        assert.equal(await pictureText(page), labels.map((label) => label[1]).join("\n"));
    }
}));

test("the keys step, play and pick a lane, and hovering lights partners", () =>
    onPage("figure.html", {}, async (page) => {
        await pictureText(page);
        await page.getByRole("slider", { name: "Step" }).press("Tab");
        await page.keyboard.press("Home");
        await page.keyboard.press("ArrowRight");
        assert.match(await page.locator(".position").innerText(), /^2 of/);
        await page.keyboard.press("Space");
        await page.getByText(/^3 of/).waitFor();
        await page.keyboard.press("End");
        await page.keyboard.press("Shift+ArrowRight");
        assert.match(await page.locator(".tip").innerText(), /^Lane 0/);

        await page.locator(".spot").last().hover();
        assert.match(await page.locator(".tip").innerText(), /lanes 16–31/);
        assert.ok((await page.locator(".lit").count()) > 16);
        assert.match(String(await page.getByRole("img").getAttribute("aria-label")), /transactions/);
    }));

test("it fits a phone, with type that can be read, and follows dark mode", () =>
    onPage("figure.html", { viewport: { width: 360, height: 640 }, colorScheme: "dark" }, async (page) => {
        await pictureText(page);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        const heights = await page.locator("text").evaluateAll((all) => all.map((text) => {
            const { width, height } = text.getBoundingClientRect();
            return Math.max(width, height);
        }));
        assert.ok(Math.min(...heights) >= 8);
        assert.equal(await page.locator("text").first().getAttribute("fill"), "#e8ebf2");
    }));

test("without scripts, the still figure is there", () =>
    onPage("figure.html", { javaScriptEnabled: false }, async (page) => {
        assert.ok(await page.locator("svg").isVisible());
        assert.match((await page.locator("svg text").allTextContents()).join(), /2 transactions/);
        assert.equal(await page.locator("button:visible").count(), 0);
    }));

test("it plays in a sandboxed frame", () => {
    writeFileSync(join(folder, "blog.html"), '<iframe sandbox="allow-scripts" src="figure.html" height=700></iframe>');
    return onPage("blog.html", {}, async (page) => {
        await page.frameLocator("iframe").getByRole("button", { name: "Play" }).click();
        await page.frameLocator("iframe").getByText(/^2 of/).waitFor();
    });
});

test("a title is text", () => {
    const title = "</script><b>5% & $x";
    coalescope("render", "--index", "threadIdx.x", "--title", title, "--note", `lane:3=${title}`, "-o", "title.html");
    return onPage("title.html", {}, async (page) => {
        assert.equal((await pictureText(page)).split("\n").filter((line) => line === title).length, 2);
        assert.equal(await page.title(), title);
        assert.equal(await page.locator("b").count(), 0);
    });
});

test("a lesson asks, explains and judges", () => {
    coalescope("render", lesson, "-o", "lesson.html");
    return onPage("lesson.html", {}, async (page) => {
        const status = () => page.locator(".status:visible").innerText();
        await page.getByRole("button", { name: "Next", exact: true }).waitFor();
        assert.doesNotMatch(await pictureText(page), /8 sectors/);
        await page.getByLabel("Your answer").fill("8 sectors");
        await page.keyboard.press("Enter");
        assert.equal(await status(), "Right.");
        await page.locator(".totals:visible").waitFor();
        assert.match(await pictureText(page), /8 sectors/);

        await page.getByRole("button", { name: "Next", exact: true }).click();
        await page.getByLabel("A conflict").check();
        assert.equal(await page.locator(".why:visible").innerText(), "SECRET: one word.");
        await page.getByLabel("A broadcast").first().check();
        assert.equal(await status(), "Right.");

        await page.getByRole("button", { name: "Next", exact: true }).click();
        assert.match(await status(), /^Not yet/);
        await page.locator("[name=pitch]").fill("33");
        assert.equal(await status(), "Solved.");

        await page.getByRole("button", { name: "Next", exact: true }).click();
        assert.match(await page.locator(".task:visible").innerText(), /needs the program/);
    });
});

test("work on an assignment survives a reload, and its hand-in is graded", () => {
    coalescope("assign", lesson, "-o", "assignment.html");
    assert.doesNotMatch(readFileSync(join(folder, "assignment.html"), "utf8"), /SECRET|8 sectors| data-right>/);
    return onPage("assignment.html", {}, async (page) => {
        const next = page.getByRole("button", { name: "Next", exact: true });
        await next.waitFor();
        await page.getByLabel("Your name").fill("=1+1");
        await page.getByLabel("Your answer").fill("8");
        await next.click();
        await page.getByLabel("A conflict").check();
        await next.click();
        await page.locator("[name=pitch]").fill("33");

        await page.reload();
        await next.waitFor();
        const asked = page.waitForEvent("dialog").then((dialog) => dialog.accept().then(() => dialog.message()));
        const saved = page.waitForEvent("download");
        await page.getByRole("button", { name: "Save my hand-in" }).click();
        await (await saved).saveAs(join(folder, "hand-in.json"));
        assert.match(await asked, /not worked on page 4\./);
        const [, row] = coalescope("grade", lesson, "hand-in.json", "--csv").split("\n");
        assert.equal(row, `"'=1+1",6,15,2,0,4,0,graded,hand-in.json,page 4: not done`);
    });
});

test("the course is a folder whose pages all start", () => {
    coalescope("render", "--course", "-o", "course");
    return onPage("course/index.html", { viewport: { width: 360, height: 640 } }, async (page) => {
        const links = await page.locator("a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
        assert.ok(links.length > 20);
        for (const link of links) {
            assert.ok(existsSync(join(folder, "course", String(link))));
            await page.goto(pathToFileURL(join(folder, "course", String(link))).href);
            await page.locator(".pages").waitFor();
            assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), String(link));
        }
    });
});
