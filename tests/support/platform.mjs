// A crowd platform on loopback: it sends participants to a study, takes their submissions, and pays from files.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";

export class MockPlatform {
  /** By submission id: { participant, code, approved, cents }. */
  submissions = new Map();
  /** What the researcher has set up: { url, rewardCents }, or for a batch { template, url, rewardCents }. */
  study = {};

  static async start(t) {
    const platform = new MockPlatform();
    const server = http.createServer((request, response) => platform.#answer(request, response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => {
      server.close();
      server.closeAllConnections();
    });
    // Another site than the project's, so that its frames are third parties.
    platform.origin = `http://localhost:${server.address().port}`;
    return platform;
  }

  /** The address that a participant opens; `query` is what the platform adds to the study's. */
  enrol(participant, submission, query = {}) {
    this.submissions.set(submission, { participant, cents: 0 });
    this.latest = submission;
    const url = this.study.url.replace(
      /\{\{%(\w+)%\}\}/g,
      (_, name) => ({ PROLIFIC_PID: participant, SESSION_ID: submission })[name] ?? "study1",
    );
    const added = new URLSearchParams(query).toString();
    return this.study.template ? `${this.origin}/hit?${added}` : url + (added && `&${added}`);
  }

  async #answer(request, response) {
    const { pathname, search } = new URL(request.url, this.origin);
    let page = "<h1>Submitted</h1>";
    if (pathname === "/hit")
      page = `<iframe title="HIT" width="100%" height="840" src="/template${search}"></iframe>`;
    else if (pathname === "/template") page = this.study.template.replace(/\$\{task_url\}/, this.study.url);
    else if (pathname === "/complete") this.submissions.get(this.latest).code = "redirected";
    else if (pathname === "/mturk/externalSubmit" && request.method === "POST") {
      let body = "";
      for await (const piece of request) body += piece;
      const form = new URLSearchParams(body);
      Object.assign(this.submissions.get(form.get("assignmentId")), {
        code: form.get("code"),
        cookie: request.headers.cookie,
      });
    }
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html>${page}`);
  }

  /** The list of participants, under the platform's own column titles. */
  exportCsv(header) {
    const rows = [...this.submissions].map(
      ([id, { participant, approved }]) =>
        `${id},${participant},${approved ? "APPROVED" : "AWAITING REVIEW"}`,
    );
    return [header, ...rows, ""].join("\r\n");
  }

  #find(id) {
    const found =
      this.submissions.get(id) ??
      [...this.submissions.values()].find(({ participant }) => participant === id);
    assert.ok(found?.code, `${id} has handed nothing in`);
    return found;
  }

  approve(id) {
    const submission = this.#find(id);
    assert.ok(!submission.approved, `${id} is approved already`);
    submission.approved = true;
    submission.cents += this.study.rewardCents;
  }

  bonus(id, amount) {
    assert.match(amount, /^\d+\.\d\d$/);
    this.#find(id).cents += Math.round(amount * 100);
  }
}
