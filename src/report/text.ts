// Helpers for text that every format needs.

/** Makes control characters visible, so that a user's text cannot move the cursor or change the colour. */
export function escapeControls(text: string): string {
  return text
    .replace(/[\t\r\n]+/g, " ")
    .replace(
      /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
      (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

/** Puts a blank line between the sections, and leaves out those that are empty. */
export function joinSections(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
