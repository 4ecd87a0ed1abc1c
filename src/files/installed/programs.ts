import type { ProgramName } from "../../core/provider-names.js";
import { claudeSetUp } from "./claude/set-up.js";
import { codexSetUp } from "./codex/set-up.js";
import { copilotSetUp } from "./copilot/set-up.js";
import { geminiSetUp } from "./gemini/set-up.js";
import { opencodeSetUp } from "./opencode/set-up.js";
import type { ProgramSetUp, UserPlace } from "./set-up.js";

export const SET_UPS: Record<ProgramName, (place: UserPlace) => ProgramSetUp> = {
  claude: claudeSetUp,
  codex: codexSetUp,
  copilot: copilotSetUp,
  gemini: geminiSetUp,
  opencode: opencodeSetUp,
};
