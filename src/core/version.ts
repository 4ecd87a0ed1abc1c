/** As in package.json, which core may not read. A test holds the two together. */
export const VERSION = "0.1.0";

export function isNewer(version: unknown): boolean {
  return typeof version === "string" && version.localeCompare(VERSION, "en", { numeric: true }) > 0;
}
