import { appendFileSync, closeSync, openSync } from 'node:fs';
import { userInfo } from 'node:os';
import { localTime } from '../../modules/values/clock.ts';
import { attempt, messageOf } from '../../modules/values/errors.ts';
import { strftime } from '../../modules/values/strftime.ts';
import { type Colour, type Page, printable, ruled } from './screen.ts';

/** The file that `log_path` names, in the format of Ansible's. A log that fails warns once, and the run goes on. */
export class Log implements Page {
  // A container's random uid has no name.
  private readonly user = attempt(() => userInfo().username) ?? `uid=${process.getuid?.()}`;
  private file: number | undefined;

  constructor(
    private readonly path: string,
    private readonly warn: (message: string) => void,
  ) {
    this.guarded(() => {
      this.file = openSync(path, 'a');
    });
  }

  print(text: string, _colour?: Colour): void {
    const level = /^\[(WARNING|ERROR)\]/.exec(text)?.[1] ?? 'INFO';
    const time = strftime('%Y-%m-%d %H:%M:%S,%f', localTime(Date.now())).slice(0, -3);
    const { file } = this;
    if (file === undefined || text === '') return;
    this.guarded(() =>
      appendFileSync(file, `${time} p=${process.pid} u=${this.user} n=ansible ${level}| ${printable(text)}\n`),
    );
  }

  paint(text: string): string {
    return text;
  }

  write(text: string): void {
    this.print(text);
  }

  banner(title: string): void {
    this.print(ruled(title));
  }

  live(): void {}

  stopLive(): void {}

  close(): void {
    const { file } = this;
    this.file = undefined;
    if (file !== undefined) this.guarded(() => closeSync(file));
  }

  private guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.warn(
        `The log ${this.path} cannot be written, so the run goes on without it: ${messageOf(error).split(',')[0]}`,
      );
      this.close();
    }
  }
}
