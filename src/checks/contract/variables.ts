// ${NAME} and ${NAME:-default} in a contract: values that earlier requests saved, and the environment.
import type { Environment } from "../../io/environment.js";

const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;
const SECRET_NAME = /token|secret|password|key/i;

export class Variables {
  /** What went into a header, or was saved under a secret's name. A server may echo it. */
  readonly secrets: string[] = [];
  readonly #values: Map<string, unknown>;
  /** For each value that a request should have saved, why it has not. */
  readonly #unsetReasons = new Map<string, string>();

  constructor(env: Environment) {
    this.#values = new Map(Object.entries(env).filter(([, value]) => value));
  }

  save(name: string, path: string, value: unknown): void {
    this.#values.set(name, value);
    if (SECRET_NAME.test(name + path)) this.secrets.push(String(value));
  }

  markUnset(name: string, reason: string): void {
    this.#values.delete(name);
    this.#unsetReasons.set(name, reason);
  }

  /** Why a variable in `value` has neither a value nor a default. Null if all of them have one. */
  whyUnset(value: unknown): string | null {
    const [, name] =
      [...JSON.stringify(value).matchAll(VARIABLE)].find(
        ([, one = "", fallback]) => !this.#values.has(one) && fallback === undefined,
      ) ?? [];
    return name === undefined ? null : (this.#unsetReasons.get(name) ?? `the variable ${name} is not set`);
  }

  expandText(text: string, encode: (value: string, offset: number) => string = (value) => value): string {
    return text.replace(VARIABLE, (_, name: string, fallback: string | undefined, offset: number) =>
      encode(String(this.#values.get(name) ?? fallback), offset),
    );
  }

  /** Only values in the query string are encoded. Before it, a value may be a whole URL or a path. */
  expandUrl(url: string): string {
    const query = url.replace(VARIABLE, ({ length }) => " ".repeat(length)).indexOf("?");
    return this.expandText(url, (value, offset) =>
      query >= 0 && offset > query ? encodeURIComponent(value) : value,
    );
  }

  expandHeader(text: string): string {
    return this.expandText(text, (value) => {
      this.secrets.push(value);
      return value;
    });
  }

  /** A text that is one variable becomes its value, so that a saved number stays a number. */
  expandJson(value: unknown): unknown {
    if (typeof value === "string")
      return this.#values.get(/^\$\{(\w+)\}$/.exec(value)?.[1] ?? "") ?? this.expandText(value);
    if (Array.isArray(value)) return value.map((item) => this.expandJson(item));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, this.expandJson(inner)]));
  }
}
