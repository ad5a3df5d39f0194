/**
 * Holds what comes and goes with every call, each at a numbered place. A `Map` or `Set` is much dearer for that: V8
 * links each table that one outgrows to the next, so all that was in them stays alive until a full collection.
 */
export class Slab<Value extends object> {
  private readonly places: (Value | undefined)[] = [];
  private readonly free: number[] = [];

  /** The place that `add` will give next. */
  get nextPlace(): number {
    return this.free.at(-1) ?? this.places.length;
  }

  /** The place must be given to `remove` exactly once, since it is then given to another value. */
  add(value: Value): number {
    const place = this.free.pop() ?? this.places.length;
    this.places[place] = value;
    return place;
  }

  get(place: number): Value | undefined {
    return this.places[place];
  }

  remove(place: number): void {
    this.places[place] = undefined;
    this.free.push(place);
  }

  values(): Value[] {
    return this.places.filter((value) => value !== undefined);
  }
}
