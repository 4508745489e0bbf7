import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

/** The sandbox's own calls to its API server. */
export class Api {
  private readonly agent: Agent;

  constructor(
    private readonly server: string,
    private readonly token: string,
    ca: Buffer,
  ) {
    this.agent = new Agent({ ca, keepAlive: true });
  }

  async send<Answer = unknown>(method: string, path: string, body?: unknown): Promise<Answer> {
    const response = await this.open(method, path, body);
    const answer = await text(response);
    const status = response.statusCode ?? 0;
    if (status >= 300) throw Object.assign(new Error(`${method} ${path}: ${status} ${answer}`), { status });
    return JSON.parse(answer.startsWith('{') ? answer : '{}');
  }

  async *watch<Item>(path: string): AsyncGenerator<{ type: string; object: Item }> {
    const input = await this.open('GET', `${path}?watch=1`);
    for await (const line of createInterface({ input })) yield JSON.parse(line);
  }

  close(): void {
    this.agent.destroy();
  }

  private open(method: string, path: string, body?: unknown): Promise<IncomingMessage> {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': type,
      'content-length': Buffer.byteLength(payload),
    };
    return new Promise((resolve, reject) => {
      request(this.server + path, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
  }
}
