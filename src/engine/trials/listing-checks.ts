// A description that the agent does not show cannot be measured, and no trial would tell.
import { InputError } from "../../core/errors.js";
import { listingRefusal, type SeenListing, sightingText } from "../../core/listing.js";
import type { Offer } from "../../core/offer.js";
import { excerpt } from "../../core/text.js";
import type { Run } from "../run.js";

/** Stops for another copy of the skill, and warns of what is not shown. With `mustBeShown`, that stops it too. */
export async function checkListing(
  run: Run,
  offer: Offer,
  { mustBeShown = false, label = "" } = {},
): Promise<void> {
  const { name } = offer.skill;
  const agent = run.agent.name;
  const seen = await seenListing(run, offer);
  const own = seen?.skills.find((sighting) => sighting.name === name);
  if (!seen || !own) return;
  if (own.copies.length > 0) {
    throw new InputError(
      `${agent} also lists another copy of ${name}, which would take its requests: ${own.copies.join(", ")}. Remove that copy. If it is built into the agent, rename the skill.`,
    );
  }
  if (mustBeShown && own.visibility !== "shown" && own.visibility !== "cut") {
    throw new InputError(`No rewrite can help, since ${sightingText(agent, own)}`);
  }
  if (own.visibility !== "shown") run.warn(label + sightingText(agent, own));
  const unshown = seen.skills.filter((sibling) => sibling !== own && sibling.visibility !== "shown");
  if (unshown.length > 0) {
    const names = excerpt(
      unshown
        .map((sibling) => sibling.name)
        .sort()
        .join(", "),
      200,
    );
    run.warn(
      `${label}${agent} does not show the whole description of these siblings: ${names}. See "triggerfit doctor --agent ${agent}".`,
    );
  }
}

/** Why the agent's list would make a candidate's trials unfair, or null. */
export async function refusalByListing(run: Run, offer: Offer, description: string): Promise<string | null> {
  try {
    const before = await seenListing(run, offer);
    const after = before && (await seenListing(run, { ...offer, skill: { ...offer.skill, description } }));
    return before && after && listingRefusal(offer.skill.name, before, after);
  } catch (error) {
    if (!run.stopped && !(error instanceof InputError)) throw error;
    if (!run.stopped) run.stopper.halt("errors", `Stopped: ${(error as Error).message}`);
    return null;
  }
}

async function seenListing(run: Run, { skill, siblings }: Offer): Promise<SeenListing | null> {
  const seen = await run.agent.listing?.([skill, ...siblings], run.stopper.signal);
  if (!(seen instanceof Error)) return seen ?? null;
  run.warn(`The check of what ${run.agent.name} lists was skipped: ${run.redact(seen.message)}`);
  return null;
}
