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
