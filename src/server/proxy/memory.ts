/** The most values in one memory, and the most characters that they may hold together. */
const [MAX_VALUES, MAX_CHARACTERS] = [10_000, 20_000_000];

/** Values by run and name. Those that were set longest ago are forgotten first. */
export class RunMemory<Value> {
  readonly #values = new Map<string, { readonly value: Value; readonly characters: number }>();
  #characters = 0;

  get(run: string, name: string | null | undefined): Value | undefined {
    return name == null ? undefined : this.#values.get(`${run}\n${name}`)?.value;
  }

  set(run: string, name: string, value: Value, characters = 0): void {
    const key = `${run}\n${name}`;
    this.#forget(key);
    this.#values.set(key, { value, characters: characters + key.length });
    this.#characters += characters + key.length;
    for (const oldest of this.#values.keys()) {
      if (this.#values.size <= MAX_VALUES && this.#characters <= MAX_CHARACTERS) break;
      this.#forget(oldest);
    }
  }

  #forget(key: string): void {
    this.#characters -= this.#values.get(key)?.characters ?? 0;
    this.#values.delete(key);
  }
}
