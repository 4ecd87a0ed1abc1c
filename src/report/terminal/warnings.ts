import { plural, truncate } from "../../util/text.js";
import { renderMessage } from "./messages.js";
import { maxItems } from "./screen.js";
import { renderParagraph, type Terminal } from "./terminal.js";

const MAX_WARNINGS = 3;
const MAX_LENGTH = 360;
/** A warning that says why something has no result. Saved runs hold warnings as text, so the words must tell. */
const FAILURE = /\b(?:Stopped|Interrupted|Cannot|failed|failing|unscored)\b/;
const HAS_COMMAND = /\btriggerfit [a-z]/;

/** Failures are always shown. Of the others the latest are, since those on the run follow those on single files. */
export function renderWarnings(terminal: Terminal, warnings: readonly string[]): string {
  const failures = warnings.filter((text) => FAILURE.test(text)).slice(-MAX_WARNINGS);
  const others = warnings.filter((text) => !failures.includes(text));
  const room = Math.max(0, Math.min(maxItems(terminal), MAX_WARNINGS - failures.length));
  const shown = terminal.verbose
    ? warnings
    : [...failures, ...others.slice(Math.max(0, others.length - room))];
  const texts = shown.map((text) =>
    terminal.verbose || failures.includes(text) || HAS_COMMAND.test(text) ? text : truncate(text, MAX_LENGTH),
  );
  const hidden = warnings.length - shown.length;
  const more =
    hidden > 0
      ? `${plural(hidden, shown.length > 0 ? "more warning" : "warning")}, which --verbose shows.`
      : texts.some((text, index) => text !== shown[index]) && "--verbose shows the warnings in full.";
  return [
    ...texts.map((text) => renderMessage(terminal, text, "Warning: ")),
    ...(more ? [renderParagraph(terminal, more)] : []),
  ]
    .map((text) => terminal.paint("yellow", text))
    .join("\n");
}
