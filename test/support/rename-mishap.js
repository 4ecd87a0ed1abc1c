// Loaded with --import. It makes something go wrong just as the second SKILL.md is to be replaced.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { MISHAP, MISHAP_FILE } = process.env;
const { renameSync } = fs;
let renames = 0;

fs.renameSync = (from, to) => {
  if (to.endsWith("SKILL.md") && ++renames === 2) {
    if (MISHAP === "edit") fs.appendFileSync(MISHAP_FILE, "My edit.\n");
    else if (MISHAP.startsWith("SIG")) process.kill(process.pid, MISHAP);
    else throw Object.assign(new Error(MISHAP), { code: MISHAP });
  }
  renameSync(from, to);
};
syncBuiltinESMExports();
