/** It goes with every result of the local agent. */
export const PREVIEW_NOTICE =
  "This is a preview on the local agent, which only matches topics. Claude or another real agent may decide differently.";

/** As the first release worded it, with a command after it or alone. */
const EARLIER_NOTICES = ["This is a local rehearsal, not Claude.", "local is a rehearsal, not a real agent."];

/** A saved run has the notice among its warnings. Gives what follows it there, or null for any other warning. */
export function afterPreviewNotice(warning: string): string | null {
  const notice = [PREVIEW_NOTICE, ...EARLIER_NOTICES].find((text) => warning.startsWith(text));
  return notice
    ? warning.slice(notice.length).trim().replace("check it there", "check it on Claude Code")
    : null;
}
