// Counts how often `doctor` starts each pinned program, through a wrapper that notes every start.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { quoteForShell } from "../dist/util/text.js";
import { BIN, PATH, USERS } from "../test/support/clis.js";
import { scriptedModel } from "../test/support/scripted-model.js";
import { measure } from "./executable.js";
import { check, temporaryFolder } from "./shared.js";

export async function countStarts(cwd) {
  const model = await scriptedModel(() => ({ say: "Done." }));
  for (const [name, userAt] of Object.entries(USERS)) {
    const folder = temporaryFolder();
    const [home, log, wrapper] = ["home", "starts", "wrapper"].map((file) => join(folder, file));
    const user = userAt(model.url);
    mkdirSync(home);
    for (const [file, content] of Object.entries(user.home)) {
      mkdirSync(dirname(join(home, file)), { recursive: true });
      writeFileSync(join(home, file), typeof content === "string" ? content : JSON.stringify(content));
    }
    writeFileSync(log, "");
    const script = `#!/bin/sh\necho >> ${quoteForShell(log)}\nexec ${quoteForShell(join(BIN, name))} "$@"\n`;
    writeFileSync(wrapper, script, { mode: 0o755 });
    // Nothing but loopback is reached: the scripted server refuses whatever comes to it as a proxy.
    const proxy = { HTTPS_PROXY: model.url, HTTP_PROXY: model.url, NO_PROXY: "127.0.0.1" };
    // A skill that is not shown makes it exit 1.
    const { seconds, stdout } = await measure(
      ["doctor", "--agent", name, "--agent-command", wrapper, "--json"],
      { PATH, HOME: home, ...proxy, ...user.env },
      { cwd, reject: false },
    );
    const starts = readFileSync(log, "utf8").length;
    const { agents: [{ skills = [], problems = [] } = {}] = [], error = "" } = JSON.parse(stdout);
    const obstacle = skills.length > 0 ? "" : (problems[0] ?? error);
    check(
      `doctor on pm-skills starts ${name} at most twice`,
      `${starts} for ${skills.length} skills, in ${seconds.toFixed(1)} s ${obstacle}`.trim(),
      starts > 0 && starts <= 2 && skills.length > 0,
    );
  }
  model.close();
}
