export type Redact = (text: string) => string;

export const REDACTED = "[key]";

/** A shorter value would match ordinary words. */
const SHORTEST_SECRET = 8;
const KEY_SHAPES = [
  /\bsk-(?=[\w-]{0,200}\d|ant-)[\w-]{12,}/g,
  /(?<=\bBearer )(?=[\w.~+/=-]*\d)[\w.~+/=-]{16,}/g,
  /(?<=:\/\/)[^\s/@]+(?=@)/g,
  /(?<=(?:\b|_)(?:api)?(?:key|token|secret|password)=["']?)[^\s"'&]{8,}/gi,
  /(?<=(?:\b|_)(?:api)?(?:key|token|secret|password)\\?["']?: ?\\?["']?)(?=[\w.~+/=-]*\d)[\w.~+/=-]{12,}/gi,
  /(?<=(?:^|\s)--?(?:\w+-){0,3}(?:api)?(?:key|token|secret|password) ["']?)[^\s"']{8,}/gi,
];

/** Hides the given secrets, and whatever is written like a key, in text that will be shown or saved. */
export function redactor(secrets: readonly string[]): Redact {
  const known = secrets.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
  return (text) =>
    [...known, ...KEY_SHAPES].reduce<string>((left, secret) => left.replaceAll(secret, REDACTED), text);
}
