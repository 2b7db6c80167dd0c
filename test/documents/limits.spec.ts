import { THREAD_LIMITS } from '../../libs/features/articles/src/documents/limits.js';
import { ReadingQueue } from '../../libs/features/articles/src/documents/reading/queue.js';
import { readInThread } from '../../libs/features/articles/src/documents/reading/thread.js';
import { inflatingTo, kilnManual } from './pdfs.js';

const read = (format, file, limits = {}, textBytes = 2 ** 21) =>
  readInThread({ format, bytes: Buffer.from(file), textBytes }, { ...THREAD_LIMITS, ...limits });

const tooLarge = (cause) => ({ code: 'too_large', message: expect.stringMatching(cause) });

it('ends a thread at the time limit', async () => {
  await expect(read('html', '<p>Tea', { seconds: 0 })).rejects.toMatchObject(tooLarge(/takes longer/));
  expect((await read('html', '<p>Tea')).content).toBe('Tea\n');
});

it('ends a thread that fills its heap', async () => {
  const limits = { heapMib: 32 };
  await expect(read('html', '<p>Tea'.repeat(200_000), limits)).rejects.toMatchObject(tooLarge(/memory/));
  expect((await read('html', '<p>Tea', limits)).content).toBe('Tea\n');
});

describe('a thread that grows outside its heap', () => {
  const limits = { growthMib: 200 };
  let inflating;
  beforeAll(async () => {
    inflating = await inflatingTo(400);
  });

  it('is ended past the limit, and not within it', async () => {
    expect((await read('pdf', await inflatingTo(1), limits)).content).toBe('Padded.\n');
    await expect(read('pdf', inflating, limits)).rejects.toMatchObject(tooLarge(/memory/));
  });

  it('gains nothing from memory that the process frees meanwhile', async () => {
    const held = new ArrayBuffer(2 ** 30, { maxByteLength: 2 ** 30 });
    new Uint8Array(held).fill(1);
    const reading = read('pdf', inflating, limits);
    held.resize(0);
    await expect(reading).rejects.toMatchObject(tooLarge(/memory/));
  });
});

it('stops reading a PDF that has too much text', async () => {
  await expect(read('pdf', await kilnManual(), {}, 50)).rejects.toMatchObject(tooLarge(/text is over/));
});

it('reads two at once, and bounds the line for each caller and for all', async () => {
  const queue = new ReadingQueue();
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  let started = 0;
  const join = (caller) => queue.run(caller, () => (started++, gate));

  const line = [...'aaaa'].map(join);
  await expect(join('a')).rejects.toMatchObject({ code: 'rate_limited' });
  line.push(...[...'bbbbcccc'].map(join));
  await expect(join('d')).rejects.toMatchObject({ code: 'rate_limited' });
  expect(started).toBe(2);

  open();
  await Promise.all(line);
  await join('a');
  expect(started).toBe(13);
});
