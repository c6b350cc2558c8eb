// Steps that a user takes in the playground.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as assert from "uvu/assert";
import { scratch } from "../support/cli.js";

export const example = (path) => ({ [basename(path)]: readFileSync(`docs/examples/${path}`, "utf8") });

export const control = (page, name) => page.getByRole("button", { name, exact: true });
export const field = (page, name) => page.getByLabel(name, { exact: true }).filter({ visible: true });
export const text = (page, wanted) => page.getByText(wanted).filter({ visible: true }).first().waitFor();

/** By touch where the page has that, and otherwise by the keyboard. */
export async function activate(locator) {
  const hasTouch = await locator.page().evaluate(() => navigator.maxTouchPoints > 0);
  await (hasTouch ? locator.tap() : locator.press("Enter"));
}

export const press = (page, name) => activate(control(page, name));
export const openTab = (page, name) => activate(page.getByRole("tab", { name }));

/** Waits until a tab shows the result of the inputs as they now are. */
export const current = (page, task) => page.locator(`#${task}.done:not(.outdated)[aria-busy=false]`).waitFor();

export async function clusters(page, k) {
  await page.waitForFunction((k) => document.querySelectorAll(".card").length === k, k);
  await current(page, "cluster");
}

/** It types, since Firefox takes a field that Playwright has filled for unchanged. */
export async function enter(page, name, value) {
  await field(page, name).press("ControlOrMeta+a");
  await page.keyboard.type(String(value));
  await page.keyboard.press("Enter");
}

export async function setK(page, k) {
  await enter(page, "k", k);
  await clusters(page, k);
}

export const namesOn = (page) => page.locator(".card input").evaluateAll((all) => all.map(({ value }) => value));

/** Playwright does not hear of Firefox's downloads, so they are looked for here. */
export const FIREFOX_DOWNLOADS = scratch();

async function downloadInFirefox(page, name) {
  await press(page, name);
  for (let tries = 0; tries < 1000; tries++) {
    await setTimeout(30);
    const [file, unfinished] = readdirSync(FIREFOX_DOWNLOADS);
    const bytes = file && !unfinished && !file.endsWith(".part") ? readFileSync(join(FIREFOX_DOWNLOADS, file)) : "";
    if (!bytes.length) continue;
    rmSync(join(FIREFOX_DOWNLOADS, file));
    return new File([bytes], file);
  }
  throw new Error(`${name} downloads nothing.`);
}

/** Presses a button, and gives the file that it downloads. */
export async function download(page, name) {
  if (page.context().browser().browserType().name() === "firefox") return downloadInFirefox(page, name);
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return new File([readFileSync(await file.path())], file.suggestedFilename());
}

/** `files` has each one's text under its name. */
export function drop(page, selector, files) {
  return page.locator(selector).evaluate((target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of Object.entries(files)) dataTransfer.items.add(new File([content], name));
    target.dispatchEvent(
      Object.defineProperty(new Event("drop", { bubbles: true }), "dataTransfer", { value: dataTransfer }),
    );
  }, files);
}

/** Keeps calls of this operation from the workbench, so that its job lasts until the returned function is called. */
export async function hold(page, operation) {
  await page.evaluate(`{
    const { postMessage } = Worker.prototype;
    const held = [];
    Worker.prototype.postMessage = function (message) {
      if (message.call?.operation !== "${operation}" && !held.some(([, { id }]) => id === message.id)) postMessage.call(this, message);
      else held.push([this, message]);
    };
    window.release = () => {
      Worker.prototype.postMessage = postMessage;
      for (const [worker, message] of held) worker.postMessage(message);
    };
  }`);
  return () => page.evaluate("release()");
}

export const guardsLeaving = (page) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

export async function assertNoFlags(page) {
  assert.not.match(await page.locator("main").innerText(), /--[a-z]|`|\brelvec (extract|embed|train)|hf:/);
}
