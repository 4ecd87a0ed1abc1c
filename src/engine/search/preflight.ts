import { caseId } from "../../core/cases.js";
import { excerpt } from "../../core/text.js";
import type { Run } from "../run.js";
import type { Listing } from "../trial-runner.js";
import type { Proposals } from "./proposals.js";

/** Even a request by name is passed over now and then. */
export const CONTROL_TRIALS = 3;

/** Stops the run if a search would spend its budget on a set-up that cannot work. */
export async function preflight(run: Run, original: Listing, proposals: Proposals): Promise<void> {
  if (run.agent.paid) await control(run, original);
  if (!run.stopped && !(await proposals.checkLogin()) && !run.stopped) {
    run.stopper.halt("errors", `Stopped, since the proposer cannot be reached: ${proposals.lastError}`);
  }
}

async function control(run: Run, listing: Listing): Promise<void> {
  const { skill } = listing;
  if (run.history.trials.some(({ purpose, loaded }) => purpose === "control" && loaded?.includes(skill)))
    return;
  const query = `Use the ${skill} skill now.`;
  const item = { id: caseId({ query, shouldTrigger: true }), query };
  for (let trial = 0; trial < CONTROL_TRIALS; trial++) {
    const [result] = await run.trials.runAll("control", "control", [{ listing, item, run: trial }]);
    if (run.stopped || result?.loaded.includes(skill)) return;
    if (!result)
      return run.stopper.halt("errors", `Stopped, since the control trial failed: ${run.trials.lastError}`);
  }
  run.stopper.halt(
    "errors",
    `Stopped, since the control did not fire: in ${CONTROL_TRIALS} trials the agent never loaded the skill for ${excerpt(query, 120)} A search would measure nothing. Check that the model and the server support tools, or try a stronger model.`,
  );
}
