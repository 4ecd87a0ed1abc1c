import { PAGES_WITH_PROGRAMS, testPageCommands } from "../support/page-commands.js";
import { withProgram } from "../support/programs.js";

testPageCommands(PAGES_WITH_PROGRAMS, () => withProgram(["claude", "codex"], () => ({ status: 500 })));
