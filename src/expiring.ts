/** A map that forgets entries after a time, and the oldest ones when it is full, so that waiting takes no memory. */
export class Expiring<Value> {
  readonly #entries = new Map<string, { readonly value: Value; readonly until: number }>();
  readonly #ms: number;
  readonly #most: number;
  readonly #sweeper: NodeJS.Timeout;

  constructor(ms: number, most: number) {
    this.#ms = ms;
    this.#most = most;
    this.#sweeper = setInterval(() => this.#sweep(), 30_000).unref();
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.until > performance.now() ? entry.value : undefined;
  }

  set(key: string, value: Value): void {
    this.#entries.delete(key);
    this.#entries.set(key, { value, until: performance.now() + this.#ms });
    if (this.#entries.size > this.#most) this.#sweep();
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }

  close(): void {
    clearInterval(this.#sweeper);
    this.#entries.clear();
  }

  #sweep(): void {
    const now = performance.now();
    for (const [key, { until }] of this.#entries) {
      if (until > now && this.#entries.size <= this.#most * 0.9) return;
      this.#entries.delete(key);
    }
  }
}
