/** One way of doing a workload's job. */
export interface Contender {
  readonly name: string;
  /** `NAMESPACE` in a word stands for the namespace of the run. */
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

/** A ratio between two contenders, by their names, and what it should be. */
export type Target = {
  readonly ours: string;
  readonly peer: string;
  /** The figure that is compared, of which less is better. Without it, wall time. */
  readonly by?: string;
} & (
  | { readonly timesFaster: number }
  | { readonly timesAtMost: number; readonly memoryToo?: boolean }
  | { readonly timesFaster?: undefined }
);

export interface Workload {
  readonly id: string;
  readonly title: string;
  readonly files?: Readonly<Record<string, unknown>>;
  /** Fills the namespace that every run then shares, and that none may change. */
  readonly seed?: readonly string[];
  /** Each run gets an empty namespace, and all must leave the same objects in theirs. */
  readonly fresh?: boolean;
  readonly contenders: readonly Contender[];
  readonly targets: readonly Target[];
  /** The most megabytes that the first contender may use. */
  readonly memoryLimit?: number;
  /** The most that each of these figures of the first contender may be. */
  readonly limits?: Readonly<Record<string, number>>;
  /** How often each contender runs at most, if not 11 times. */
  readonly runs?: number;
}

export interface Sample {
  /** `s` of wall time, `CPU s`, and what the command printed on a line such as `figures: {"heap MB": 12.5}`. */
  readonly figures: Readonly<Record<string, number>>;
  readonly megabytes: number;
}

export interface Measured {
  readonly workload: Workload;
  readonly samples: ReadonlyMap<string, readonly Sample[]>;
}
