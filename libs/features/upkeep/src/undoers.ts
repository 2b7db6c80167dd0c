import { about, switchedOnBy, undoSetting, type NewEvent } from '#event-log';

/** A dismissal could hide the very findings that point to a token's damage. */
export const undoDismissals = undoSetting<NewEvent, boolean>({
  change: switchedOnBy('finding.dismissed', 'finding.dismissal_restored'),
  set: (isDismissed, _, first) => ({
    type: isDismissed ? 'finding.dismissal_restored' : 'finding.dismissal_undone',
    ...about(first),
    data: {},
  }),
});
