import {
  demandOwnLog,
  EventLog,
  exportStream,
  importPage,
  SqlEventStore,
  STREAM_NAMES,
  textErased,
} from '#event-log';
import { EventStoreDbStore } from '#eventstoredb';
import { createLog } from '#kernel';
import { createTestStore, REAL_SERVER_URL } from '../eventstoredb/test-store.js';
import { eventually } from '../support/eventually.js';
import { noted, notes, write } from './notes.js';

const log = createLog('silent');
const sqlStore = new SqlEventStore();
const withFault = REAL_SERVER_URL ? it.skip : it;
let sql, url, standIn, store, toClose;

const projection = notes({
  on: {
    ...notes().on,
    'text.erased': (sql, [{ subject }]) =>
      sql.query('UPDATE notes SET words = NULL WHERE id = $1', [subject]),
  },
});
const erased = (subject) => ({ ...noted(subject), text: undefined, ...textErased(subject, 'user_a') });

async function connect(address = url) {
  const opened = await EventStoreDbStore.open(address, log);
  toClose.push(() => opened.close());
  return opened;
}
async function open(on = store) {
  const eventLog = await EventLog.open(sql, on, { ledger: [projection], usage: [] });
  toClose.push(() => eventLog.close());
  return eventLog.ledger;
}
/** A node that dies once the store has its events. */
const openDoomed = () =>
  open(
    Object.assign(Object.create(store), {
      follow: undefined,
      append: (...args) => store.append(...args).then(() => Promise.reject(new Error('Killed.'))),
    }),
  );
const words = async () =>
  Object.fromEntries((await sql.query('SELECT * FROM notes')).map(({ id, words }) => [id, words]));
const keyed = async () =>
  (await sql.query('SELECT subject FROM seal_keys WHERE key IS NOT NULL ORDER BY 1')).map(
    (row) => row.subject,
  );
const dropReadModels = () => sql.query('DROP SCHEMA IF EXISTS engram_read CASCADE');
async function emptyDatabase() {
  await sql.query(
    'ALTER TABLE events DISABLE TRIGGER USER; TRUNCATE events, seal_keys; ALTER TABLE events ENABLE TRIGGER USER',
  );
  await dropReadModels();
}

/** EventLog on the EventStoreDB store. `database` returns the running test's empty database. */
export function externalStoreSuite(database) {
  beforeEach(async () => {
    sql = database();
    ({ url, standIn } = await createTestStore());
    toClose = [() => standIn?.stop()];
    store = await connect();
  });
  afterEach(async () => {
    for (const close of toClose.reverse()) await close();
  });

  describe('a log outside the database', () => {
    const large = (subject) => noted(subject, 'x'.repeat(300_000));

    it('orders the commands of two nodes, each of which sees all before it', async () => {
      const nodes = [await open(), await open(await connect())];
      const count = (index) =>
        nodes[index % 2].commit(async (sql) => ({
          events: [noted(`n${index}`)],
          result: (await sql.query('SELECT 1 FROM notes')).length,
        }));
      const committed = await Promise.all([0, 1, 2, 3, 4, 5].map(count));

      expect(committed.map(({ result }) => result).sort()).toEqual([0, 1, 2, 3, 4, 5]);
      for (const node of nodes) expect(await node.barrier()).toMatchObject({ revision: 6 });
      expect(await sql.query('SELECT 1 FROM events')).toEqual([]);
    });

    it('never passes the barrier with a checkpoint that a commit overtook while it was being read', async () => {
      const meanwhile = [];
      const slow = Object.assign(Object.create(sql), {
        query: async (...args) => {
          const rows = await sql.query(...args);
          await meanwhile.shift()?.();
          return rows;
        },
      });
      const unfollowed = Object.assign(Object.create(store), { follow: undefined });
      const { ledger } = await EventLog.open(slow, unfollowed, { ledger: [projection] });
      await expect(write(await openDoomed(), noted('a'))).rejects.toThrow('Killed.');
      meanwhile.push(() => write(ledger));

      expect(await ledger.barrier()).toMatchObject({ revision: 1, changedAt: { notes: 1 } });
    });

    withFault('goes on with a rebuild once the store answers again', async () => {
      const eventLog = await EventLog.open(sql, store, { ledger: [projection] });
      toClose.push(() => eventLog.close());
      const { ledger, rebuilder } = eventLog;
      await write(ledger, noted('a'));
      await rebuilder.begin(true);
      standIn.refuse('notReady');
      await expect(rebuilder.step()).rejects.toMatchObject({ code: 'unavailable' });
      await standIn.resume();
      while (await rebuilder.step());

      expect(await rebuilder.latest()).toMatchObject({ differences: [] });
    });

    it('keeps nothing of a rehearsal in which a decision opens a transaction', async () => {
      const ledger = await open();
      const nested = (sql) => sql.transaction(async () => ({ events: [noted('b')], result: null }));
      await Promise.all([write(ledger, noted('a')), ledger.commit(nested)]);
      expect(Object.keys(await words())).toEqual(['a', 'b']);
    });

    it('projects, after a crash, what was appended before it', async () => {
      await expect(write(await openDoomed(), noted('a', 'kept'))).rejects.toThrow('Killed.');
      expect(await words()).toEqual({});
      await open();
      expect(await words()).toEqual({ a: 'kept' });
    });

    it('finishes, after a crash, an erasure that was appended before it', async () => {
      const doomed = await openDoomed();
      await expect(write(doomed, noted('a'), noted('b', 'kept'))).rejects.toThrow('Killed.');
      await expect(write(doomed, erased('a'))).rejects.toThrow('Killed.');
      expect(await keyed()).toEqual(['a', 'b']);

      await open();
      expect([await keyed(), await words()]).toEqual([['b'], { a: null, b: 'kept' }]);
    });

    withFault('voids a commit that was cut off between two appends', async () => {
      const ledger = await open();
      standIn.failAppendsAfter(1);
      await expect(write(ledger, ...[...'abc'].map(large))).rejects.toMatchObject({ code: 'unavailable' });
      expect(await store.lastRevision(sql, 'ledger')).toBe(2);
      expect(await ledger.barrier()).toMatchObject({ revision: 0 });

      await standIn.resume();
      expect(await write(ledger, noted('d', 'kept'))).toMatchObject({ revision: 3 });
      expect(await words()).toEqual({ d: 'kept' });
      // The key of c opens nothing, since its event never reached the store.
      expect(await keyed()).toEqual(['c', 'd']);
      expect(await ledger.scan({ afterRevision: 0, count: 3 }, () => true)).toMatchObject([{ subject: 'd' }]);
      expect(await ledger.verify()).toEqual({ head: expect.objectContaining({ revision: 3 }) });
      await dropReadModels();
      await open();
      expect(await words()).toEqual({ d: 'kept' });
    });

    describe('an append that arrives after its node gave up', () => {
      async function abandon(ledger) {
        standIn.holdAppends();
        await expect(write(ledger, noted('late', 'whole'))).rejects.toMatchObject({ code: 'unavailable' });
        await standIn.resume();
      }

      withFault('loses to a newer write', async () => {
        const ledger = await open();
        await abandon(ledger);
        await write(ledger, noted('next', 'kept'));
        expect(new Set(standIn.releaseAppends())).toEqual(new Set(['conflict']));
        await ledger.barrier();
        expect(await words()).toEqual({ next: 'kept' });
      });

      withFault('wins over a write that is being decided, which is decided again', async () => {
        const ledger = await open();
        await abandon(ledger);
        const committed = await ledger.commit(async (sql) => {
          standIn.releaseAppends();
          return { events: [noted('next', 'kept')], result: await sql.query('SELECT id FROM notes') };
        });
        expect(committed).toEqual({ result: [{ id: 'late' }], revision: 2 });
        expect(await words()).toEqual({ late: 'whole', next: 'kept' });
      });
    });

    withFault('projects unasked, even after its subscription was dropped', async () => {
      const doomed = await openDoomed();
      await open();
      await eventually(() => expect(standIn.subscriptions).toBe(STREAM_NAMES.length));
      standIn.dropSubscriptions();
      await expect(write(doomed, noted('a', 'kept'))).rejects.toThrow('Killed.');
      await eventually(async () => expect(await words()).toEqual({ a: 'kept' }));
    });

    withFault('passes no barrier while the store is away', async () => {
      const ledger = await open();
      await write(ledger, noted('a'));
      standIn.refuse();
      await expect(ledger.barrier()).rejects.toMatchObject({ code: 'unavailable' });
      await standIn.resume();
      expect(await ledger.barrier()).toMatchObject({ revision: 1 });
    });
  });

  describe('pairing a database with its log', () => {
    const refused = (on, cause) =>
      expect(demandOwnLog(sql, on)).rejects.toThrow(new RegExp(`${cause}.*engram backup.*engram restore`));

    it('refuses an event store beside a log in the database', async () => {
      await write(await open(sqlStore), noted('a'));
      await demandOwnLog(sql, sqlStore);
      await refused(store, 'holds its own log');
    });

    it('refuses any log but its own, with read models or with keys alone', async () => {
      await write(await open(), noted('a'));
      const empty = await connect(`${url}x`);
      for (const lose of [() => undefined, dropReadModels]) {
        await lose();
        await demandOwnLog(sql, store);
        await refused(sqlStore, 'a log that is elsewhere');
        await refused(empty, 'does not hold the log');
      }
      await emptyDatabase();
      await refused(store, 'keys are not in this database');
      await write(await open(empty), noted('b'));
      await refused(store, 'does not hold the log');
    });

    withFault('starts after a first append that failed', async () => {
      standIn.failAppendsAfter(0);
      await expect(write(await open(), noted('a'))).rejects.toMatchObject({ code: 'unavailable' });
      expect(await keyed()).toEqual(['a']);
      await expect(demandOwnLog(sql, store)).resolves.toBeUndefined();
    });

    it('moves a log to the event store and back, with its digest and its erasures', async () => {
      const unfollowed = Object.assign(Object.create(store), { follow: undefined });
      const ledger = await open(sqlStore);
      await write(ledger, noted('a'), noted('b', 'kept'));
      await write(ledger, erased('a'));
      const verdict = await ledger.verify();

      for (const [from, to] of [
        [sqlStore, unfollowed],
        [unfollowed, sqlStore],
      ]) {
        const pages = [];
        for await (const page of exportStream(sql, from, 'ledger', 0)) pages.push(page);
        await emptyDatabase();
        for (const page of pages) await importPage(sql, to, page);
        await demandOwnLog(sql, to);
        expect(await (await open(to)).verify()).toEqual(verdict);
        expect(await words()).toEqual({ a: null, b: 'kept' });
      }
    });
  });
}
