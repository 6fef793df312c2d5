import assert from "node:assert/strict";
import { test } from "node:test";
import { look, openPage, PHONE } from "../support/browser.mjs";
import { BOWL, CUP, makeGold, settled, shifted, startProject, TRUE_BOX, work } from "../support/crowd.mjs";
import { box } from "../support/server.mjs";

test("a maintainer finds the worst class and worker, and chooses the better method", async (t) => {
  const server = await startProject(t, 14, { workers_per_hit: 3 });
  const page = await openPage(t, server.maintainer.link);
  await page.getByRole("link", { name: "Agreement" }).click();
  await page.getByText("Nothing to compare yet").waitFor();
  await page.getByRole("link", { name: "Methods" }).click();
  await page.getByText("No gold to score by").waitFor();

  const workers = [await server.worker("ann"), await server.worker("bob"), await server.worker("<b>cy</b>")];
  const bowl = [BOWL, 46, 20, 62, 40];
  await work(workers, (w, n) => [shifted([5, 6, 6.5 + (n % 3)][w], w === 2 && n < 12 ? BOWL : CUP), bowl]);
  for (let image = 1; image <= 10; image++) await makeGold(server, image, [box(TRUE_BOX), box(bowl)]);

  await page.getByRole("link", { name: "Agreement" }).click();
  await page.getByRole("row", { name: /cup.*Mistaken for bowl/ }).waitFor();
  assert.match(await page.locator("table").last().locator("tbody tr").first().innerText(), /^\s*<b>cy<\/b>/);

  await page.getByRole("link", { name: "Methods" }).click();
  await page.getByText("The learned method is better on this gold.").waitFor();
  await page.getByRole("button", { name: "Use the learned method" }).click();
  await page.getByRole("row", { name: /Learned, with gold In use/ }).waitFor();
  assert.equal((await settled(server)).method, "learned");

  const phone = await openPage(t, server.maintainer.link, PHONE);
  for (const [device, screen] of Object.entries({ desktop: page, phone }))
    for (const [view, text] of Object.entries({
      agreement: "Edges and spread",
      methods: "Moved towards gold",
      "image/14": "Their edges are blended",
    })) {
      await screen.goto(`${server.url}maintain#/${view}`);
      if (view.startsWith("image")) await screen.locator("summary", { hasText: "3 of 3" }).first().click();
      await screen.getByText(text).first().waitFor();
      await look(screen, `consensus-${view.split("/")[0]}-${device}`);
    }
});
