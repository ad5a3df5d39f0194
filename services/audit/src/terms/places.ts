/** The index divides a chain into blocks of this many sequence numbers. Stored blocks depend on it. */
export const BLOCK = 16_384;
/** A block notes the earliest and the latest time of each stretch of this many places. */
export const STRETCH = 256;

const BITMAP_BYTES = BLOCK / 8;

/** A set of places in a block is stored as a list of 16-bit numbers, or as a bitmap if the list would be as long. */
export function encodePlaces(places: number[]): Buffer {
  if (places.length * 2 >= BITMAP_BYTES) return bitmapOf(places);
  const list = Buffer.alloc(places.length * 2);
  places.forEach((place, index) => list.writeUInt16BE(place, index * 2));
  return list;
}

/** The places that are in all of the stored sets, highest first. */
export function* commonPlaces(sets: Buffer[]): Generator<number> {
  const bitmaps = sets.map((set) => (set.length === BITMAP_BYTES ? set : bitmapOf(listOf(set))));
  for (let byte = BITMAP_BYTES - 1; byte >= 0; byte--) {
    let bits = 0xff;
    for (const bitmap of bitmaps) bits &= bitmap[byte]!;
    for (let bit = 7; bit >= 0 && bits !== 0; bit--) if (bits & (1 << bit)) yield byte * 8 + bit;
  }
}

function listOf(set: Buffer): number[] {
  return Array.from({ length: set.length >> 1 }, (_, index) => set.readUInt16BE(index * 2));
}

function bitmapOf(places: number[]): Buffer {
  const bitmap = Buffer.alloc(BITMAP_BYTES);
  for (const place of places) bitmap[place >> 3]! |= 1 << (place & 7);
  return bitmap;
}
