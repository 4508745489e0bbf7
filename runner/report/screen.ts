import type { Environment } from '../../modules/sdk/module.ts';
import type { Settings } from '../settings/settings.ts';

const COLOURS = {
  green: '0;32',
  yellow: '0;33',
  red: '0;31',
  cyan: '0;36',
  purple: '1;35',
  grey: '1;30',
  brightRed: '1;31',
  blue: '0;34',
};
export type Colour = keyof typeof COLOURS;

const LIVE_AFTER_MS = 2000;
const CONTROL = /[^\t\n\r -~\u00a0-\uffff]/g;

/** Where Ansible's default output goes. */
export type Page = Pick<Screen, 'print' | 'paint' | 'write' | 'banner' | 'live' | 'stopLive'>;

/** Control characters in a task's name or a cluster's message are shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(CONTROL, '\ufffd');
}

export function ruled(title: string, width = 79): string {
  return `${title} ${'*'.repeat(Math.max(3, width - title.length))}`;
}

/** Standard output and error, with colour and, on a terminal, one live line at the bottom. */
export class Screen {
  readonly width = Math.max(79, (process.stdout.columns ?? 80) - 1);
  private readonly coloured: boolean;
  private timer: NodeJS.Timeout | undefined;
  private waiting = { text: '', since: 0 };
  private liveShown = false;
  private unwritten = '';

  constructor({ forceColor, noColor }: Settings, env: Environment) {
    this.coloured = forceColor || (process.stdout.isTTY === true && !noColor && !env.NO_COLOR);
  }

  paint(text: string, colour?: Colour): string {
    return colour && this.coloured ? text.replace(/.+/g, `\x1b[${COLOURS[colour]}m$&\x1b[0m`) : text;
  }

  print(text: string, colour?: Colour, stream: NodeJS.WriteStream = process.stdout): void {
    this.write(this.paint(printable(text), colour), stream);
  }

  write(painted: string, stream: NodeJS.WriteStream = process.stdout): void {
    this.clearLive();
    if (stream !== process.stdout) {
      this.flush();
      stream.write(`${painted}\n`);
      return;
    }
    // Written once the run next waits, so that printing overlaps with the cluster's work.
    if (this.unwritten === '') setImmediate(() => this.flush());
    this.unwritten += `${painted}\n`;
  }

  private flush(): void {
    if (this.unwritten !== '') process.stdout.write(this.unwritten);
    this.unwritten = '';
  }

  banner(title: string): void {
    this.print(`\n${ruled(title, this.width)}`);
  }

  /** Says what is being waited for, once the wait is long. `restart` begins a new wait. */
  live(text: string, restart: boolean): void {
    if (!process.stdout.isTTY) return;
    this.waiting = { text, since: restart ? Date.now() : this.waiting.since };
    this.timer ??= setInterval(() => this.drawLive(), 250).unref();
  }

  stopLive(): void {
    this.flush();
    clearInterval(this.timer);
    this.timer = undefined;
    this.clearLive();
  }

  private drawLive(): void {
    this.flush();
    const waited = Date.now() - this.waiting.since;
    if (waited < LIVE_AFTER_MS) return;
    const line = `${Math.floor(waited / 1000)}s ${this.waiting.text}`.replace(/\p{Cc}/gu, ' ');
    process.stdout.write(`\r\x1b[K${this.paint(line.slice(0, (process.stdout.columns || 80) - 1), 'grey')}`);
    this.liveShown = true;
  }

  private clearLive(): void {
    if (this.liveShown) process.stdout.write('\r\x1b[K');
    this.liveShown = false;
  }
}
