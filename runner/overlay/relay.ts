import { type ChildProcess, spawn } from 'node:child_process';

// Reads the names of signals until an empty line. Input that ends without one means that playshift was killed.
// A process is listed before its parent is signalled, since an orphan could not be traced.
const GUARD = `
below() { for pid in $(pgrep -P "$1"); do echo "$pid"; below "$pid"; done; }
send() { family=$(below "$0"); kill -s "$1" "$0"; kill -s "$2" $family; }
while read -r signal; do [ "$signal" ] || exit; send "$signal" "$signal"; done
send KILL TERM`;

/**
 * Gives a function that signals a command and all that it started, since the playbook may run under a shell or make.
 * If this process is killed before the command ends, they are ended too.
 */
export function relayToFamily(command: ChildProcess): (signal: NodeJS.Signals) => void {
  if (command.pid === undefined) return () => undefined;
  // Not execa: while that loaded, the command would be unguarded.
  const guard = spawn('/bin/sh', ['-c', GUARD, String(command.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  for (const source of [guard, guard.stdin]) source.on('error', () => undefined);
  command.once('exit', () => guard.stdin.end('\n'));
  return (signal) => {
    if (guard.stdin.writable) guard.stdin.write(`${signal.replace(/^SIG/, '')}\n`);
    else command.kill(signal);
  };
}
