// Files are edited with LF line ends, and saved with those that they had.
import { diffArrays } from "diff";
import { normalizeLineEndings } from "./text-file.js";

const AFTER_LINE_END = /(?<=\n|\r(?!\n))/;

/** Gives `edited` the byte order mark of `saved`. An unchanged line keeps its end, and a new one gets the first line's. */
export function restoreLineEnds(saved: string, edited: string): string {
  const mark = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
  const [newline = "\n", ...others] = new Set(saved.match(/\r\n?|\n/g));
  if (others.length === 0) return mark + edited.replaceAll("\n", newline);

  const lines = saved.slice(mark.length).split(AFTER_LINE_END);
  let read = 0;
  const parts = diffArrays(lines.map(normalizeLineEndings), edited.split(AFTER_LINE_END)).map(
    ({ added, removed, value }) => {
      if (added) return value.join("").replaceAll("\n", newline);
      read += value.length;
      return removed ? "" : lines.slice(read - value.length, read).join("");
    },
  );
  return mark + parts.join("");
}
