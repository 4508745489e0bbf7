import { rfc3339 } from '../../modules/values/clock.ts';

export type LogFields = Readonly<Record<string, unknown>>;

export const LEVELS = ['debug', 'info', 'error', 'panic'] as const;

export const TIME_ENCODINGS = {
  rfc3339,
  rfc3339nano: (now: Date) => now.toISOString(),
  iso8601: (now: Date) => now.toISOString(),
  epoch: (now: Date) => now.getTime() / 1000,
  millis: (now: Date) => now.getTime(),
  nano: (now: Date) => now.getTime() * 1e6,
} as const satisfies Record<string, (now: Date) => string | number>;

export interface LogStyle {
  /** The least that is written. */
  readonly level: (typeof LEVELS)[number];
  readonly encoder: 'json' | 'console';
  readonly time: (now: Date) => string | number;
}

/** The operator's own lines on standard error, in the formats of Go's zap. */
export class Log {
  constructor(
    private readonly style: LogStyle,
    private readonly logger = 'cmd',
    private readonly fields: LogFields = {},
  ) {}

  named(logger: string, fields: LogFields = {}): Log {
    return new Log(this.style, logger, { ...this.fields, ...fields });
  }

  info(message: string, fields?: LogFields): void {
    this.write('info', message, fields);
  }

  error(message: string, fields?: LogFields): void {
    this.write('error', message, fields);
  }

  private write(level: LogStyle['level'], msg: string, more?: LogFields): void {
    const { style, logger } = this;
    if (LEVELS.indexOf(level) < LEVELS.indexOf(style.level)) return;
    const [ts, fields] = [style.time(new Date()), { ...this.fields, ...more }];
    const line =
      style.encoder === 'json'
        ? JSON.stringify({ level, ts, logger, msg, ...fields })
        : [ts, level.toUpperCase(), logger, msg.replace(/\p{Cc}/gu, ' '), JSON.stringify(fields)].join('\t');
    process.stderr.write(`${line}\n`);
  }
}
