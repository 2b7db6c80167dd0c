import { EngramClient } from '#client';

/** A human or an agent, calling through the typed client with one token. */
export class Person {
  id: string;
  tokenId: string;

  constructor(
    readonly server: { url: string },
    readonly token: string,
    readonly repository?: string,
  ) {}

  static async withToken(server, token) {
    const person = new Person(server, token);
    const me = await person.call('whoami');
    return Object.assign(person, { id: me.user_id, tokenId: me.credential.token_id });
  }

  call(name, args = {}) {
    return new EngramClient({ url: this.server.url, token: this.token, repository: this.repository }).call(
      name,
      args,
    );
  }

  remember(content, args = {}) {
    return this.call('remember', { content, ...args });
  }

  /** The texts that a recall gives, best first. */
  async recall(query, args = {}) {
    const { memories } = await this.call('recall', { query, reinforce: false, ...args });
    return memories.map((memory) => memory.content);
  }

  async list(args = {}) {
    return (await this.call('list_memories', args)).memories.map((memory) => memory.content);
  }

  async project(name = 'Project', args = {}) {
    return (await this.call('create_project', { name, ...args })).project_id;
  }

  async agent(name = 'Agent', args = {}) {
    return Person.withToken(this.server, (await this.call('create_agent', { name, ...args })).token);
  }

  /** The same principal, or one of its agents, under a new token. */
  async withNewToken(args = {}) {
    return Person.withToken(
      this.server,
      (await this.call('create_token', { name: 'another', ...args })).token,
    );
  }

  /** A plain HTTP request, for what the client would not send. */
  async http(method, path, body?, headers = {}) {
    const response = await fetch(this.server.url + path, {
      method,
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }
}

/** The code and detail with which a call is refused. Fails if the call succeeds. */
export function refusal(call: Promise<unknown>) {
  return call.then(
    (answer) => Promise.reject(new Error(`Expected a refusal, but got ${JSON.stringify(answer)}`)),
    ({ code, message }) => ({ code, detail: message }),
  );
}

export const codeOf = async (call: Promise<unknown>) => (await refusal(call)).code;
