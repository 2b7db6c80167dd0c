import type { memoriesOf, ownMemories, visibleMemories } from './gate.js';
import type { StoredMemory } from './memory.js';
import type { Presenter } from './presenter.js';

// The compiler runs this test: the build fails if a line that is marked below stops being an error.

type Shown<Rows extends Parameters<Presenter['show']>[1]> = Rows;
type ShownUnrecorded<Rows extends Parameters<Presenter['unrecorded']>[1]> = Rows;

type RowsFrom<Gate extends (...args: never[]) => { withIds(ids: string[]): unknown }> = Awaited<
  ReturnType<ReturnType<Gate>['withIds']>
>;

export type Accepted = [
  Shown<RowsFrom<typeof ownMemories>>,
  Shown<RowsFrom<typeof visibleMemories>>,
  ShownUnrecorded<RowsFrom<typeof visibleMemories>>,
];

export type Refused = [
  // @ts-expect-error -- a row from anywhere else has not passed the gate
  Shown<StoredMemory[]>,
  // @ts-expect-error -- nor may it go into an answer that records its own read
  ShownUnrecorded<StoredMemory[]>,
  // @ts-expect-error -- a background job reads for an owner, and has no caller to answer
  Shown<RowsFrom<typeof memoriesOf>>,
];

export async function showQueried(
  show: (rows: Parameters<Presenter['show']>[1]) => void,
  memories: ReturnType<typeof memoriesOf>,
): Promise<void> {
  // @ts-expect-error -- a query's rows do not get the brand from the place where they are used
  show(await memories.query('SELECT * FROM own_memories'));
}
