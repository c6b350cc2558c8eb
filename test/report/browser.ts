import * as assert from "uvu/assert";

/** Runs `work` on a page, and then asserts that nothing threw, broke a policy, ran from the data or left `origin`. */
export async function onCleanPage(browser, url, work, { allowed = /^$/, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(90_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  const home = url.startsWith("file:") ? url : new URL(url).origin;
  context.on("request", (request) => {
    if (
      request.method() !== "GET" ||
      !request
        .url()
        .replace(/^blob:/, "")
        .startsWith(home)
    )
      faults.push(request.url());
  });
  try {
    await page.goto(url);
    await work(page);
    assert.equal(await page.evaluate(() => [window.hacked, document.querySelectorAll("img, [onload]").length]), [
      undefined,
      0,
    ]);
    assert.equal(
      faults.filter((fault) => !allowed.test(fault)),
      [],
    );
  } catch (error) {
    error.message += `\n${faults.join("\n")}`;
    throw error;
  } finally {
    await context.close();
  }
}

export const panel = (page, name) => page.getByRole("region", { name, exact: true }).filter({ visible: true });

/** The text of each cell of each row that a table shows. */
export function rowsOf(scope) {
  return scope
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** Waits until every chart in sight is drawn, and asserts that the page needs no sideways scrolling. */
export async function assertDrawn(page, lastPanel) {
  await panel(page, lastPanel).waitFor();
  await page.locator(".chart:empty").filter({ visible: true }).first().waitFor({ state: "detached" });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page is too wide");
  assert.not.match(await page.locator("main").innerText(), /NaN|undefined|Infinity/);
}

/** Runs in the page: the texts that leave their cell, their card, a box that clips them, or the screen. */
function clippedTexts() {
  const texts = [];
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { currentNode: node } = walker;
    const range = document.createRange();
    range.selectNodeContents(node);
    const rects = [...range.getClientRects()];
    if (!node.textContent.trim() || !rects.length || node.parentElement.closest("svg, select, textarea")) continue;
    let isClipped = false;
    for (let box = node.parentElement; box; box = box.parentElement) {
      const { overflow } = getComputedStyle(box);
      // What has been scrolled out of sight can be scrolled back.
      if (/auto|scroll/.test(overflow)) break;
      const bounds = overflow !== "visible" || box.matches("td, th, button, .card, .node, .panel, main");
      const { left, right, top, bottom } = box.getBoundingClientRect();
      isClipped ||=
        bounds &&
        rects.some((r) => r.left < left - 2 || r.right > right + 2 || r.top < top - 4 || r.bottom > bottom + 4);
    }
    if (!isClipped) continue;
    const holder = node.parentElement.closest(".clipped, .clamped");
    texts.push({ text: node.textContent, onTap: Boolean(holder?.title.includes(node.textContent.split("…").at(-1))) });
  }
  return texts;
}

/** Asserts that each text is whole, or else in one of the holders that show it on a tap. Gives the number of those. */
export async function assertReadable(page) {
  let texts = await page.evaluate(clippedTexts);
  // A view is fitted to a new width some frames after it has changed.
  for (let tries = 0; tries < 20 && texts.some(({ onTap }) => !onTap); tries++) {
    await page.waitForTimeout(100);
    texts = await page.evaluate(clippedTexts);
  }
  assert.equal(
    texts.filter(({ onTap }) => !onTap).map(({ text }) => text),
    [],
  );
  return texts.length;
}
