import { resolve } from "node:path";
import type { RunDocument } from "../core/documents.js";
import { messageOf, parseInput } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import { trialSettings } from "../core/settings.js";
import { plural } from "../core/text.js";
import { Run } from "../engine/run.js";
import { appendTrial, createRunFolder, type SavedRun, saveRun } from "../files/run-store.js";
import type { SkillFile } from "../files/skill-file.js";
import { shown } from "../files/text-file.js";
import { providerText } from "../report/live.js";
import { printable, sections, type Terminal } from "../report/terminal.js";
import { flagName, type RunFlags } from "./flags.js";
import { EXIT, type Invocation } from "./invocation.js";
import { rehearsalNotice } from "./next-steps.js";
import type { Providers } from "./providers.js";
import { outFolder } from "./scope.js";

export interface Recorded<Document extends RunDocument> extends SavedRun<Document> {
  exitCode: number;
}

/** Does a run's work with live output, and saves it. A failure to save does not lose the result. */
export async function recordRun<Document extends RunDocument>(
  flags: RunFlags,
  { output, signal }: Invocation,
  { providers, skill }: { providers: Providers; skill: SkillFile | null },
  work: (run: Run) => Promise<Document>,
): Promise<Recorded<Document>> {
  const settings = parseInput(trialSettings, flags, flagName);
  let folder = "";
  let lostRecords = false;
  const store = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      lostRecords = true;
      output.warn(messageOf(error));
    }
  };
  const onEvent = (event: RunEvent): void => {
    // The plan comes after every check of the input and before the first trial.
    if (event.type === "plan") folder = createRunFolder(outFolder(flags.out), run.id);
    if (event.type === "trial") store(() => appendTrial(folder, event.trial));
    output.show(event);
  };
  const run: Run = new Run({ agent: await providers.agent(), settings, signal, onEvent });
  const document = await work(run);

  const inputs = {
    dir: resolve(flags.dir),
    skill: skill?.path ?? null,
    cases: flags.cases === undefined ? null : resolve(flags.cases),
    siblings: (flags.siblings ?? []).map((path) => resolve(path)),
    exclude: flags.exclude ?? [],
  };
  const saved = { folder, document, inputs };
  const notice = rehearsalNotice(saved);
  const withWarnings = (): SavedRun<Document> => ({
    ...saved,
    document: { ...document, warnings: [...output.warnings, ...(notice ? [notice] : [])] },
  });
  store(() => saveRun(withWarnings()));
  const exitCode = lostRecords ? EXIT.badInput : EXIT.done;
  return { ...withWarnings(), exitCode: document.status === "complete" ? exitCode : EXIT.noResult };
}

/** The lines that end every run's text. They are not wrapped, so that commands can be copied. */
export function withFooter(terminal: Terminal, saved: SavedRun, body: string, ...lines: string[]): string {
  const { agent, usage, status } = saved.document;
  const failed = usage.errors > 0 ? `, ${usage.errors} failed` : "";
  const notice = rehearsalNotice(saved);
  const footer = [
    `${plural(usage.trials, "trial")} on ${providerText(agent)}${failed}.`,
    `Run${status === "complete" ? "" : ` (${status})`}: ${shown(saved.folder)}`,
    ...lines,
  ];
  return sections(
    body,
    footer.map(printable).join("\n"),
    notice && terminal.paint("yellow", printable(notice)),
  );
}
