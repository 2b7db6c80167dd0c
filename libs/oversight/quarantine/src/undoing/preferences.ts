import type { PreferencesChanged } from '#conversations';
import { about } from './docket.js';
import { both, undoSetting } from './setting.js';

export const undoPreferences = undoSetting<PreferencesChanged, boolean>({
  change: ({ data }) => ({
    before: !data.keep_confident_suggestions,
    after: data.keep_confident_suggestions,
  }),
  narrowest: both,
  set: (wanted, _, first) => ({
    type: 'preferences.changed',
    ...about(first),
    data: { keep_confident_suggestions: wanted },
  }),
});
