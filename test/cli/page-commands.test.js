import { PAGES_WITHOUT_PROGRAMS, testPageCommands } from "../support/page-commands.js";
import { withApi } from "../support/scripted-trials.js";

testPageCommands(PAGES_WITHOUT_PROGRAMS, () => withApi("anthropic", () => ({ status: 500 })));
