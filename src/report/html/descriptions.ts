// The descriptions, each whole, and the commands that write them.

import { codePoints, plural } from "../../util/text.js";
import { markup as html, type Markup } from "../markup.js";
import { type DescriptionText, type NextCommand, type RunReport, WHERE_TO_APPLY } from "../model/report.js";
import { renderWithOverflow } from "./components.js";

const VISIBLE_SKILLS = 4;

export function renderDescriptions({ descriptions, applyCommands, subject }: RunReport): Markup {
  const sets = descriptions.map(
    ({ skill, texts }) =>
      html`${skill !== subject && html`<h3>${skill}</h3>`}${texts.map((text) => renderDescription(text, skill))}`,
  );
  return html`${renderWithOverflow(sets, VISIBLE_SKILLS, "skill")}
${applyCommands.map(renderCommand)}${applyCommands.length > 0 && html`<p class="quiet">${WHERE_TO_APPLY}</p>`}`;
}

function renderDescription({ label, text, isOffered }: DescriptionText, skill: string): Markup {
  return html`<div class="block ${isOffered && "offered"}"><div class="block-head"><span><b>${label}</b> <span class="quiet">${text ? plural(codePoints(text), "character") : "none"}</span></span>${isOffered && renderCopyButton(`description of ${skill}: ${label}`)}</div>
${text && html`<p class="text" dir="auto">${text}</p>`}</div>`;
}

function renderCommand({ purpose, command }: NextCommand): Markup {
  return html`<div class="block"><div class="block-head"><b>${purpose}</b>${renderCopyButton(`command: ${purpose}`)}</div>
<p class="text command">${command}</p></div>`;
}

/** It copies the text of its block. The script shows it, since it does nothing without one. */
function renderCopyButton(what: string): Markup {
  return html`<span class="copied quiet" aria-live="polite"></span><button type="button" class="copy" aria-label="Copy the ${what}" hidden>Copy</button>`;
}
