// For the tests that hold `doctor` to a program's real list: many skills at once, and what it says of each.
import { chmodSync } from "node:fs";
import { basename, join } from "node:path";
import { BIN } from "./clis.js";
import { skill } from "./real-listing.js";

/** A sound skill at each path in `folder`, named after the path's last part. */
export function skillsIn(folder, ...paths) {
  return Object.fromEntries(paths.map((path) => [`${folder}/${path}/SKILL.md`, skill(basename(path))]));
}

/** By name, the cause for each skill that is not shown. */
export function causesOf({ agents: [{ skills }] }) {
  const unseen = skills.filter(({ visibility }) => visibility !== "shown");
  return Object.fromEntries(unseen.map(({ name, cause }) => [name, cause]));
}

/** The result of `doctor`, with how often it started the program. */
export async function countStarts(user, agent) {
  const [wrapper, log] = [user.path("../counted"), user.path("../starts")];
  user.write("../counted", `#!/bin/sh\necho >> ${log}\nexec ${join(BIN, agent)} "$@"\n`);
  chmodSync(wrapper, 0o755);
  const result = await user.doctor("--agent-command", wrapper);
  return { ...result, starts: user.read("../starts").length };
}
