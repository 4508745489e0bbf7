/** What outlives one module call: one for a playbook run, one for a standalone call. */
export class Session {
  private readonly values = new Map<object, unknown>();
  private readonly closers: (() => void | Promise<void>)[] = [];

  /** `lender` is a longer session, whose `lasting` values this one uses. */
  constructor(private readonly lender?: Session) {}

  /** The session's one value made by `create`. The function itself is the key, so declare it once. */
  shared<Shared>(create: (session: Session) => Shared): Shared {
    if (!this.values.has(create)) this.values.set(create, create(this));
    // Only `create` ever makes the value stored under it.
    return this.values.get(create) as Shared;
  }

  /** As `shared`, for what holds nothing of one run and may serve the next, such as connections. */
  lasting<Shared>(create: (session: Session) => Shared): Shared {
    return this.lender ? this.lender.lasting(create) : this.shared(create);
  }

  onClose(closer: () => void | Promise<void>): void {
    this.closers.push(closer);
  }

  async close(): Promise<void> {
    for (const closer of this.closers.splice(0).reverse()) await closer();
  }
}
