// The installed programs and the manual. It is here to run on the release build alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { build, readText, root, run, scratch } from "../support/harness.mjs";

const PROGRAMS = ["depthcrowd", "depthcrowd-collect", "depthcrowd-server"];

test("make install gives working programs, man pages and completion, and uninstall removes them", () => {
  const destination = scratch();
  const make = (target) =>
    run("make", [target, `DESTDIR=${destination}`, "PREFIX=/opt/dc"], { cwd: root, env: { MAKEFLAGS: "" } });
  make("install");
  const at = (name) => path.join(destination, "opt/dc", name);
  for (const name of PROGRAMS)
    assert.match(readText(at(`share/man/man1/${name}.1`)), /^\.TH DEPTHCROWD.*\.SS/s);
  assert.match(readText(at("lib/systemd/system/depthcrowd-server.service")), /^ExecStart=\/opt\/dc\/bin\//m);
  const complete = `. ${at("share/bash-completion/completions/depthcrowd")}
COMP_WORDS=(depthcrowd split --pre); COMP_CWORD=2; _depthcrowd; echo "$COMPREPLY"`;
  assert.equal(run("bash", ["-c", complete]), "--previous\n");

  const cwd = scratch({ "d/images.csv": "image\na\n" });
  run(at("bin/depthcrowd"), ["stats", "d", "-o", "report.html"], { cwd });
  run(at("bin/depthcrowd-server"), ["init", "project"], { cwd });
  run(at("bin/depthcrowd-collect"), ["calibrate", "--print", "board.svg"], { cwd });
  assert.deepEqual(fs.readdirSync(cwd), ["board.svg", "d", "project", "report.html"]);

  make("uninstall");
  assert.equal(run("find", [destination, "-type", "f"]), "");
});

test("each program links only the libraries of its own job", () => {
  const linked = (name) => run("readelf", ["--dynamic", path.join(build, "bin", name)]);
  assert.match(linked("depthcrowd-collect"), /libfreenect/);
  assert.doesNotMatch(linked("depthcrowd-collect"), /sqlite|blas|libvl/);
  assert.doesNotMatch(linked("depthcrowd-server") + linked("depthcrowd"), /freenect|cholmod/);
});

test("docs/commands.md is the programs' own help; `make format` rewrites it", () => {
  assert.equal(readText(root, "docs/commands.md"), run("setup/describe-commands", [build], { cwd: root }));
});

test("every link in the manual leads to a file and a heading", () => {
  const pages = ["README.md", ...fs.readdirSync(path.join(root, "docs")).map((name) => `docs/${name}`)];
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  for (const page of pages.filter((name) => name.endsWith(".md")))
    for (const [link, file, anchor] of readText(root, page).matchAll(
      /\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g,
    )) {
      const target = path.join(root, file ? path.join(path.dirname(page), file) : page);
      assert.ok(fs.existsSync(target), `${page}: ${link}`);
      if (anchor)
        assert.ok(
          readText(target)
            .match(/^#+ .*/gm)
            .map(slug)
            .includes(anchor),
          `${page}: ${link}`,
        );
    }
});
