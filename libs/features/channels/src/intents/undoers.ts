import { groupBy } from 'es-toolkit';
import {
  about,
  combined,
  defineReason,
  keptFor,
  type NewEvent,
  type Recorded,
  type Ruling,
  type Undoer,
} from '#event-log';
import type { Instant } from '#kernel';

const INTENT_CLOSED = defineReason(
  'intent_closed',
  'An intent is not reopened, and what was signed for it stays on the relay.',
);

function undoIntent(history: Recorded[], targets: Recorded[], now: Instant): Ruling {
  const [created, ...endings] = history as Recorded<NewEvent<string, { expires_at: Instant }>>[];
  if (endings.length > 0) return { reversals: [], kept: keptFor(INTENT_CLOSED, history) };
  if (!targets.includes(created) || created.data.expires_at <= now) return { reversals: [], kept: [] };
  const event = { type: 'intent.cancelled', ...about(created), data: {} };
  return { reversals: [{ event, reverses: [created] }], kept: [] };
}

/** A pending intent is cancelled, so that its actor is not asked to sign what a suspect token wanted. */
export const undoIntents: Undoer = {
  rule: (history, { targets, now }) =>
    combined(
      Object.values(groupBy(history, ({ subject }) => subject)).map((each) => undoIntent(each, targets, now)),
    ),
};
