import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { data, needsData, run, scratch } from "../support/harness.mjs";

const python = (code, ...args) =>
  run("/usr/bin/python3", ["-c", `import sys, numpy as np\nfrom PIL import Image\n${code}`, ...args]);

function assertMatchesReference(frame) {
  const [ours, reference] = ["ours.png", "reference.png"].map((name) => path.join(scratch(), name));
  run("depthcrowd", ["inpaint", frame, "-o", ours]);
  run("/usr/bin/python3", [data("../tools/inpaint_reference.py"), frame, reference]);
  const code =
    "a, b = (np.asarray(Image.open(p)).astype(int) for p in sys.argv[1:]); print(abs(a - b).max())";
  assert.match(python(code, ours, reference), /^[01]\n$/);
}

// The second frame marks its holes with 65535.
for (const frame of ["scenes/depth/uw_0005.png", "video/kitchen/depth/000175.png"])
  test(`${frame} is filled within 1 mm of the reference`, needsData, () =>
    assertMatchesReference(data(frame)),
  );

test("a large hole between the nearest and farthest depths is filled within 1 mm", needsData, () => {
  const frame = path.join(scratch(), "extreme.png");
  const code = `d = np.zeros((120, 160), np.uint16)
d[:2, :30], d[-2:, 100:], d[50:52, :2] = 1, 65534, 30000
Image.fromarray(d).save(sys.argv[1])`;
  python(code, frame);
  assertMatchesReference(frame);
});

test("a frame of 90% holes is filled within 1 mm of the reference", needsData, () => {
  const frame = path.join(scratch(), "sparse.png");
  const code = `d = np.asarray(Image.open(sys.argv[1]))[::3, ::3].astype(np.uint16)
d[np.random.default_rng(1).random(d.shape) < 0.9] = 0
Image.fromarray(d).save(sys.argv[2])`;
  python(code, data("scenes/depth/nyu_0001.png"), frame);
  assertMatchesReference(frame);
});
