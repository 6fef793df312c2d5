// A real Slurm cluster of one node, with its own key and state, that listens on loopback only.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { attempt, readText, run, scratch, start, until } from "./harness.mjs";

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** The addresses, as the kernel lists them, on which something listens at that port. */
function listeners(port) {
  const rows = readText("/proc/net/tcp")
    .split("\n")
    .map((line) => line.trim().split(/[ :]+/));
  return rows.filter((row) => Number.parseInt(row[2], 16) === port && row[5] === "0A").map((row) => row[1]);
}

const configuration = (folder, [controller, node], user) => `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${controller}
SlurmdPort=${node}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=${user}
SlurmdUser=${user}
AuthInfo=socket=${folder}/munge.socket
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
ProctrackType=proctrack/pgid
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=all Nodes=ALL Default=YES
`;

/** Starts the cluster until test `t` ends. Returns `env` for its clients, and `idle()`, which waits for its jobs. */
export async function startSlurm(t) {
  const folder = scratch({
    "munge.key": crypto.randomBytes(64),
    // Naming a plugin keeps slurmd from probing /sys/fs/cgroup, which a chroot lacks.
    "cgroup.conf": "CgroupPlugin=cgroup/v1\n",
    "state/.keep": "",
    "spool/.keep": "",
  });
  const file = (name) => path.join(folder, name);
  const ports = await freePorts(2);
  fs.chmodSync(file("munge.key"), 0o600);
  fs.writeFileSync(file("slurm.conf"), configuration(folder, ports, os.userInfo().username));
  const env = { ...process.env, SLURM_CONF: file("slurm.conf") };
  const files = ["socket", "key-file", "pid-file", "seed-file"].map(
    (option) => `--${option}=${file(`munge.${option.split("-")[0]}`)}`,
  );
  start(t, "/usr/sbin/munged", ["--foreground", "--force", ...files]);
  await until(() => fs.existsSync(file("munge.socket")), "munged");

  // The daemons listen on the address of the machine's name.
  const asLocalhost = { ...env, LD_PRELOAD: "libnss_wrapper.so", NSS_WRAPPER_HOSTNAME: "localhost" };
  const daemons = ["slurmctld", "slurmd"].map((name) =>
    start(t, `/usr/sbin/${name}`, ["-D"], { env: asLocalhost }),
  );
  await until(() => {
    for (const daemon of daemons) assert.equal(daemon.child.exitCode, null, daemon.output);
    return ports.every((port) => listeners(port).length);
  }, "Slurm's daemons");
  assert.deepEqual(ports.flatMap(listeners), ["0100007F", "0100007F"]);
  await until(() => attempt("sinfo", ["-h", "-o", "%t"], { env }).stdout.trim() === "idle", "the node");
  return { env, idle: () => until(() => run("squeue", ["-h"], { env }) === "", "the jobs") };
}
