/** The warnings of a command or of one of its runs, each once and in order. */
export class Warnings {
  readonly #messages: Set<string>;
  readonly #onNew: (message: string) => void;

  /** `onNew` is not called for those in `earlier`. */
  constructor(onNew: (message: string) => void = () => {}, earlier: readonly string[] = []) {
    this.#onNew = onNew;
    this.#messages = new Set(earlier);
  }

  readonly add = (message: string): void => {
    if (this.#messages.has(message)) return;
    this.#messages.add(message);
    this.#onNew(message);
  };

  get list(): string[] {
    return [...this.#messages];
  }
}
