// Loaded with --import. It makes something go wrong just as the second SKILL.md is to be replaced.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { FAULT, FAULT_FILE } = process.env;
const { renameSync } = fs;
let renames = 0;

fs.renameSync = (from, to) => {
  if (to.endsWith("SKILL.md") && ++renames === 2) {
    if (FAULT === "edit") fs.appendFileSync(FAULT_FILE, "My edit.\n");
    else if (FAULT.startsWith("SIG")) process.kill(process.pid, FAULT);
    else throw Object.assign(new Error(FAULT), { code: FAULT });
  }
  renameSync(from, to);
};
syncBuiltinESMExports();
