// Lists of classes, as people type them and as spreadsheets save them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { refused, runJson, scratch } from "../support/harness.mjs";
import { Server, startServer } from "../support/server.mjs";

test("a list of classes means the same however it was saved", async (t) => {
  const { maintainer } = await startServer(t);
  const namesIn = async (text) => (await maintainer.post("classes/list", { text })).names;
  for (const text of [
    "cup, label; théière",
    "cup\r\nlabel\r\n\r\nthéière\r\n",
    '\ufeff"cup"\n"label"\n"théière"',
    "\ufeffClass,Notes\r\ncup,\r\nlabel,x\r\nthéière,\r\n,\r\n",
    "Our classes;\n;\nID;CLASS NAME\n1;cup\n2;label\n3; théière \n",
    "Name\tCount\ncup\t1\nlabel\t2\nthéière\t3",
  ])
    assert.deepEqual(await namesIn(text), ["cup", "label", "théière"], text);
  assert.deepEqual(await namesIn('class\n"table, ""low"""\n\'=x'), ['table, "low"', "=x"]);
  for (const text of ["1,cup\n2,bowl", "1;cup\n2;bowl", "cup\tround\nbowl\tdeep"])
    await maintainer.refused("POST", "classes/list", { text }, 400, /header "class"/);
  for (const text of ["", "class\n,\n", "class,instructions\n"])
    await maintainer.refused("POST", "classes/list", { text }, 400, /at least one name/);
});

test("init reads a file of classes, and a later list overwrites no instructions", async (t) => {
  const folder = scratch({ "list.CSV": 'Class,Instructions\njar,"Lid, too"\npan,\n' });
  const project = path.join(folder, "project");
  const init = (file) => ["init", project, "--classes", path.join(folder, file)];
  refused("depthcrowd-server", init("missing.csv"), /missing\.csv/);
  assert.ok(!fs.existsSync(project));
  const server = await new Server(t, project, runJson("depthcrowd-server", init("list.CSV"))).start();
  const { classes } = await server.maintainer.post("classes", {
    names: ["jar", "pan"],
    instructions: { jar: "No lid", pan: "With its handle" },
  });
  assert.deepEqual(
    classes.map(({ name, instructions }) => [name, instructions]),
    [
      ["jar", "Lid, too"],
      ["pan", "With its handle"],
    ],
  );
  assert.equal(await server.stop(), 0);
});
