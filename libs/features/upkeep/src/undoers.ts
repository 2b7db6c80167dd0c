import type { NewEvent } from '#event-log';
import { about } from './docket.js';
import { switchedOnBy, undoSetting } from './setting.js';

/** A dismissal could hide the very findings that point to a token's damage. */
export const undoDismissals = undoSetting<NewEvent, boolean>({
  change: switchedOnBy('finding.dismissed', 'finding.dismissal_restored'),
  set: (isDismissed, _, first) => ({
    type: isDismissed ? 'finding.dismissal_restored' : 'finding.dismissal_undone',
    ...about(first),
    data: {},
  }),
});
