// Everything that happens to a live project, as acts to draw at random. Withdrawals keep pace with uploads, so
// the project stays one size. Acts may overlap, so a refusal is fine; a failure of the server is not.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { makeLink, OBJECT, startCampaign, visit } from "./campaign.mjs";
import { seededRandom } from "./harness.mjs";
import { Client, colorPng, Form } from "./server.mjs";

const CLASSES = Array.from({ length: 12 }, (_, i) => `thing ${i}`);
const LIVE_IMAGES = 120;
const LIVE_WORKERS = 12;
const VIEWS = [
  ...["progress", "images", "images?sort=disagreement", "images?class=1", "images?only=doubled", "scenes"],
  ...["hits/stalled", "classes", "accounts?role=worker", "workers", "quality", "links", "costs", "ledger"],
  ...["balances.csv", "payouts", "log", "settings", "consensus", "consensus/agreement"],
  ...["consensus/comparison", "openapi.json", "/metrics", "/healthz", "/maintain", "/static/lib/web/api.js"],
];

/** How often each act is drawn. */
const WEIGHTS = {
  answer: 50,
  abandon: 2,
  answerLate: 2,
  report: 0.3,
  upload: 8,
  blackOut: 0.5,
  correct: 1,
  view: 12,
  inspect: 4,
  hire: 0.6,
  pause: 0.3,
  switchMethod: 0.1,
  exportZip: 0.2,
  payOut: 0.1,
  badRequest: 6,
  dropConnection: 3,
};

class MixedLoad {
  /** Replies by status, and acts by name. */
  statuses = {};
  acts = {};
  #workers = [];
  #abandoned = [];
  #serial = 1000;

  constructor(server, link, seed) {
    Object.assign(this, { server, link, boss: server.maintainer, random: seededRandom(seed) });
  }

  #pick = (list) => list[Math.floor(this.random() * list.length)];
  #anyImage = () => `images/${this.#pick(this.server.images)}`;

  /** Gives the body, or undefined if the request was refused. */
  async #ask(client, method, target, body, headers) {
    const { status, body: reply } = await client.send(method, target, body, headers);
    assert.ok(status < 500, `${method} ${target}: ${status} ${reply.error?.message}`);
    this.statuses[status] = (this.statuses[status] ?? 0) + 1;
    return status < 300 ? reply : undefined;
  }

  async #claim() {
    const worker = this.#pick(this.#workers);
    const task = (await this.#ask(worker, "POST", "tasks/claim", {}))?.tasks[0];
    return task && { worker, task };
  }

  #send({ worker, task }) {
    const [, x_min, y_min, x_max, y_max] = OBJECT.map((edge) => edge + 3 * this.random());
    const boxes = [{ class: OBJECT[0], x_min, y_min, x_max, y_max }];
    const answer = task.classes.includes(OBJECT[0]) ? { boxes } : { none: true };
    return this.#ask(worker, "PUT", `tasks/${task.id}/answer`, answer);
  }

  async answer() {
    const held = await this.#claim();
    if (!held) return;
    await this.#ask(held.worker, "GET", `tasks/${held.task.id}/${this.#pick(["color", "color", "depth"])}`);
    await this.#send(held);
  }

  /** The worker walks away, and the lease runs out. */
  async abandon() {
    const held = await this.#claim();
    if (!held || this.#workers.length < LIVE_WORKERS / 2) return;
    this.#workers = this.#workers.filter((worker) => worker !== held.worker);
    this.#abandoned.push(held);
  }

  async answerLate() {
    const held = this.#abandoned.shift();
    if (!held) return;
    await this.#send(held);
    this.#workers.push(held.worker);
  }

  async report() {
    const held = await this.#claim();
    if (held) await this.#ask(held.worker, "PUT", `tasks/${held.task.id}/report`, { reason: "broken" });
    const { images } = await this.#ask(this.boss, "GET", "images?state=reported");
    const decision = { images: images.map(({ id }) => id), decision: "accept", from: "reported" };
    await this.#ask(this.boss, "POST", "images/decisions", decision);
  }

  async upload() {
    const { images, uploader } = this.server;
    const { image } = await this.#ask(uploader, ...uploader.uploading(++this.#serial));
    await this.#ask(this.boss, "POST", "images/decisions", { images: [image], decision: "accept" });
    if (images.push(image) > LIVE_IMAGES) await this.#ask(this.boss, "DELETE", `images/${images.shift()}`);
  }

  blackOut() {
    const regions = [{ x_min: 50, y_min: 40, x_max: 60, y_max: 46 }];
    return this.#ask(this.boss, "POST", `${this.#anyImage()}/black-out`, { regions });
  }

  async correct() {
    const image = this.#anyImage();
    const revision = (await this.#ask(this.boss, "GET", image))?.image.revision ?? 0;
    await this.#ask(this.boss, "PUT", `${image}/correction`, { revision, classes: [2], boxes: [] });
  }

  view() {
    return this.#ask(this.boss, "GET", this.#pick(VIEWS));
  }

  inspect() {
    const part = this.#pick(["", "/explanation", "/thumbnail", "/color", "/depth"]);
    return this.#ask(this.boss, "GET", this.#anyImage() + part);
  }

  /** One worker comes, by invitation or from a platform, and one leaves. */
  async hire() {
    const name = `w${++this.#serial}`;
    const entry =
      this.random() < 0.5 && (await this.#ask(this.server.anyone, "POST", "entry", visit(this.link, name)));
    const worker = entry ? new Client(this.server, entry) : await this.server.invite("worker", name);
    await worker.consent();
    worker.id = (await worker.get("me")).account.id;
    if (this.#workers.push(worker) <= LIVE_WORKERS) return;
    const leaving = this.#workers.shift();
    await this.#ask(leaving, "GET", "me/data");
    await this.#ask(leaving, "POST", "me/finish", {});
    if (this.random() < 0.3) await this.#ask(leaving, "DELETE", "me");
  }

  async pause() {
    const worker = `workers/${this.#pick(this.#workers).id}`;
    for (const paused of [true, false]) {
      const { revision } = await this.#ask(this.boss, "GET", worker);
      await this.#ask(this.boss, "PUT", `${worker}/standing`, { revision, paused });
    }
  }

  async switchMethod() {
    const { revision } = await this.#ask(this.boss, "GET", "settings");
    const settings = { consensus_method: this.#pick(["learned", "learned", "agreement"]) };
    await this.#ask(this.boss, "PATCH", "settings", { revision, settings });
  }

  exportZip() {
    return this.#ask(this.boss, "GET", "export");
  }

  async payOut() {
    const payout = await this.#ask(
      this.boss,
      "POST",
      "payouts",
      this.#pick([{}, { link: this.link.link.id }]),
    );
    if (payout) await this.#ask(this.boss, "GET", `payouts/${payout.id}/files/${payout.files[0]}`);
  }

  async badRequest() {
    const { uploader, anyone } = this.server;
    const worker = this.#pick(this.#workers);
    const torn = { color: colorPng(1).subarray(0, 60) };
    const request = this.#pick([
      [anyone, "GET", "progress"],
      [anyone, "GET", "me", undefined, { Authorization: `Bearer wrong${++this.#serial}` }],
      [anyone, "GET", `/nowhere/${this.#serial}`],
      [worker, "GET", "images/1/color"],
      [worker, "POST", "tasks/claim", '{"count": '],
      [worker, "PUT", "tasks/99999999/answer", { none: true }],
      [this.boss, "GET", "images?limit=many"],
      [this.boss, "PATCH", "settings", { revision: -1, settings: {} }],
      [uploader, ...uploader.uploading(++this.#serial, torn)],
      [uploader, "PUT", `uploads/${"0".repeat(32)}`, new Form({ meta: "[" })],
    ]);
    assert.equal(await this.#ask(...request), undefined, `${request[1]} ${request[2]} is refused`);
  }

  /** Hangs up in the head, in the body, or before reading the reply. */
  async dropConnection() {
    const head = (line, { token }) =>
      `${line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\n`;
    const text = this.#pick([
      "GET /api/v1/prog",
      `${head(`PUT /api/v1/uploads/${"1".repeat(32)}`, this.server.uploader)}Content-Length: 900000\r\n\r\n${"x".repeat(70000)}`,
      `${head("POST /api/v1/tasks/claim", this.#pick(this.#workers))}Content-Length: 2\r\n\r\n{}`,
      `${head("GET /api/v1/export?pictures=false", this.boss)}\r\n`,
      `${head(`GET /api/v1/${this.#anyImage()}/color`, this.boss)}\r\n`,
    ]);
    const { hostname, port } = new URL(this.server.url);
    const socket = net.connect(Number(port), hostname);
    socket.write(text, () => socket.destroy());
    await once(socket, "close");
  }

  act(name) {
    this.acts[name] = (this.acts[name] ?? 0) + 1;
    return this[name]();
  }

  /** Does one act, drawn by weight. */
  step() {
    let left = this.random() * Object.values(WEIGHTS).reduce((sum, weight) => sum + weight);
    const drawn = Object.keys(WEIGHTS).find((name) => {
      left -= WEIGHTS[name];
      return left < 0;
    });
    return this.act(drawn ?? "answer");
  }
}

export const ACTS = Object.keys(WEIGHTS);

/** Serves a new project, until test `t` ends, and gives the load on it. */
export async function startMixedLoad(t, { seed = 1, images = LIVE_IMAGES } = {}) {
  const settings = { lease_seconds: 2, task_cents: 3, upload_cents: 1, consensus_method: "learned" };
  const server = await startCampaign(t, { images, gold: 8, classes: CLASSES, settings });
  const link = await makeLink(server, "prolific", { max_workers: 10000, bundle_size: 100 });
  const load = new MixedLoad(server, link, seed);
  for (let i = 0; i < LIVE_WORKERS; i++) await load.hire();
  return load;
}
