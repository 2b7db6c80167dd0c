import type { ClientBase, Notification } from 'pg';
import { Subject } from 'rxjs';
import type { QueryRunner } from 'typeorm';
import { PRESENCE_LOCK_SPACE } from './locks.js';
import type { Sql } from './sql.js';

const KEY = `${PRESENCE_LOCK_SPACE}, hashtext($1)`;
const CHANNEL = 'engram_nodes';

/** Shows other nodes that this process lives, by a lock that ends with its connection, and hears them on it. */
export class Presence {
  /** What any node announces, this one included. Whatever is said while the connection is down is missed. */
  readonly heard = new Subject<{ from: string; text: string }>();
  readonly broken = new Subject<void>();
  /** Identifies one unbroken hold of the lock. Between two holds, other nodes may take this node for dead. */
  hold?: symbol;
  private holder?: QueryRunner;
  private connection?: ClientBase;
  private readonly hear = ({ payload = '' }: Notification): void => {
    const [from, text = ''] = payload.split('\n');
    this.heard.next({ from, text });
  };

  private readonly noteBreak = (): void => {
    this.hold = undefined;
    this.broken.next();
  };

  constructor(
    private readonly pool: Sql,
    readonly id: string,
  ) {}

  static async isGone(sql: Sql, id: string): Promise<boolean> {
    const [{ is_free }] = await sql.query<{ is_free: boolean }[]>(
      `SELECT pg_try_advisory_xact_lock_shared(${KEY}) AS is_free`,
      [id],
    );
    return is_free;
  }

  static async isAnybodyThere(sql: Sql): Promise<boolean> {
    const locks = await sql.query<unknown[]>(
      `SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND classid = ${PRESENCE_LOCK_SPACE}
         AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
    );
    return locks.length > 0;
  }

  /** `text` is one short line. */
  async announce(text: string): Promise<void> {
    await this.pool.query(`SELECT pg_notify('${CHANNEL}', $1)`, [`${this.id}\n${text}`]);
  }

  /** Call it every few seconds: it keeps the connection from idling out, and replaces one that broke. */
  async renew(): Promise<void> {
    if (this.hold && (await this.holder?.query('SELECT 1').catch(() => false))) return;
    await this.end();
    const runner = (this.holder = this.pool.dataSource.createQueryRunner());
    try {
      this.connection = ((await runner.connect()) as ClientBase).on('notification', this.hear);
      this.connection.on('error', this.noteBreak);
      await runner.query(`LISTEN ${CHANNEL}`);
      await runner.query(`SELECT pg_advisory_lock(${KEY})`, [this.id]);
      this.hold = Symbol();
    } catch (error) {
      await this.end();
      throw error;
    }
  }

  async end(): Promise<void> {
    this.hold = undefined;
    this.connection?.off('notification', this.hear).off('error', this.noteBreak);
    await this.holder?.query('UNLISTEN *; SELECT pg_advisory_unlock_all()').catch(() => undefined);
    await this.holder?.release();
    this.holder = undefined;
  }
}
