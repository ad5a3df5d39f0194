/**
 * A map for what comes and goes with every call, and needs a key of its own. V8 keeps the tables that a `Map` has
 * outgrown until a full collection, as `Slab` explains. Here they hold only boxes, which are emptied.
 */
export class TransientMap<Key extends string | number, Value extends object> {
  private readonly boxes = new Map<Key, { value?: Value }>();

  get size(): number {
    return this.boxes.size;
  }

  get(key: Key): Value | undefined {
    return this.boxes.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.delete(key);
    this.boxes.set(key, { value });
  }

  delete(key: Key): void {
    const box = this.boxes.get(key);
    if (!box) return;
    box.value = undefined;
    this.boxes.delete(key);
  }

  values(): Value[] {
    return Array.from(this.boxes.values(), ({ value }) => value!);
  }
}
