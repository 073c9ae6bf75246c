// Times a report in headless Chromium, and prints the figures as JSON: node benchmarks/report_page.js FILE MOVES

import { pathToFileURL } from "node:url";
import { launch, settled, visit } from "../tests/page/browser.js";

/**
 * Runs in the page. Each time is from when a slider was due to move until the next frame has been painted, so
 * it includes any wait for a heavy view. The pauses vary, to land in such work.
 * @param {number} count
 */
async function moveSliders(count) {
  const sliders = [...document.querySelectorAll('input[id^="weight-"]')];
  const times = [];
  for (let move = 0; move < count; move++) {
    const pause = (move * 37) % 300;
    const due = performance.now() + pause;
    await new Promise((resolve) => setTimeout(resolve, pause));
    const slider = Object.assign(sliders[move % sliders.length], { value: ((move * 13) % 51) / 10 });
    slider.dispatchEvent(new Event("input"));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push((performance.now() - due) / 1000);
  }
  return times.sort((a, b) => a - b);
}

const [file, moves] = process.argv.slice(2);
const browser = await launch();
try {
  const { page, faults } = await visit(browser, pathToFileURL(file).href);
  const sinceOpening = () => page.evaluate(() => performance.now() / 1000);
  await page.locator("#front svg").waitFor();
  const headline = await sinceOpening();
  await settled(page);
  const whole = await sinceOpening();
  const sliders = await page.evaluate(moveSliders, Number(moves));
  const omissions = (await page.locator("#omissions").allInnerTexts()).join();
  if (faults.length > 0) throw new Error(faults.join("\n"));
  const leftOut = Number(/of (\d+) plans? are left out/.exec(omissions)?.[1] ?? 0);
  console.log(JSON.stringify({ headline, whole, sliders, left_out: leftOut }));
} finally {
  await browser.close();
}
