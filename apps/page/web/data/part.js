/** Reads what PartWriter wrote, in the same order. apps/page/part_writer.hpp gives the layout. */
export class Part {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** @param {string} base64 */
  static async unpack(base64) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
    const inflater = new DecompressionStream("deflate");
    const stream = new Response(packed).body?.pipeThrough(inflater);
    return new Part(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  number() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.#bytes[this.#at++];
      value |= (byte & 127) << shift;
      if (!(byte & 128)) return value;
    }
  }

  bytes() {
    const size = this.number();
    this.#at += size;
    return this.#bytes.subarray(this.#at - size, this.#at);
  }

  text() {
    return new TextDecoder().decode(this.bytes());
  }

  json() {
    return JSON.parse(this.text());
  }

  column() {
    const planes = Array.from({ length: 5 }, () => this.bytes());
    const next = new Int32Array(planes.length);
    const values = new Int32Array(planes[0].length);
    for (let i = 0; i < values.length; i++) {
      for (let rank = 0, byte = 128; byte & 128; rank++) {
        byte = planes[rank][next[rank]++];
        values[i] |= (byte & 127) << (7 * rank);
      }
    }
    return values;
  }

  /** A column that was written as each value's difference from the one before. */
  series() {
    let value = 0;
    return this.column().map((code) => (value += signed(code)));
  }

  /**
   * A column that was written as differences from `base`, or else from 0.
   * @param {Int32Array} [base]
   */
  changes(base) {
    return this.column().map((code, i) => signed(code) + (base ? base[i] : 0));
  }
}

/** @param {number} code */
export function signed(code) {
  return (code >>> 1) ^ -(code & 1);
}
