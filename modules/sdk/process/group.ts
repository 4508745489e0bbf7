const KILL_AFTER_MS = 1000;

/** Ends a process that leads a group of its own, with all that it started. */
export async function endGroup(pid: number | undefined): Promise<void> {
  const send = (signal: NodeJS.Signals | 0): boolean => {
    try {
      return pid !== undefined && process.kill(-pid, signal);
    } catch {
      return false;
    }
  };
  const deadline = Date.now() + KILL_AFTER_MS;
  send('SIGTERM');
  while (send(0) && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 20));
  send('SIGKILL');
}
