import { decodeUtf8 } from './utf8.ts';
import { PythonObject, type Value } from './value.ts';

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Python's `bytes`. */
export class Bytes extends PythonObject {
  readonly typeName = 'bytes';

  constructor(readonly buffer: Buffer) {
    super();
  }

  toString(): string {
    const text = this.buffer
      .toString('latin1')
      .replace(/[^ -[\]-~]/g, (byte) => ESCAPES[byte] ?? `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);
    return text.includes("'") && !text.includes('"') ? `b"${text}"` : `b'${text.replaceAll("'", "\\'")}'`;
  }

  override serialize(): Value {
    return decodeUtf8(this.buffer);
  }

  override isTruthy(): boolean {
    return this.buffer.length > 0;
  }

  override equals(other: Value): boolean {
    return other instanceof Bytes && other.buffer.equals(this.buffer);
  }
}
