import type { ReactNode } from 'react';
import { PathTabs } from '../../parts/path-tabs.js';
import { Screen } from '../../parts/screen.js';
import { Preferences } from './preferences.js';
import { ProjectChanges } from './project-changes.js';
import { Retired } from './retired.js';
import { Sent } from './sent.js';
import { Waiting } from './waiting.js';

export default function Inbox(): ReactNode {
  return (
    <Screen title="Inbox" about="What waits for your decision, oldest first. Looking changes nothing.">
      <PathTabs
        tabs={[
          { path: '/inbox', label: 'Waiting', view: <Waiting /> },
          { path: '/inbox/sent', label: 'Sent', view: <Sent /> },
          { path: '/inbox/retired', label: 'Retired', view: <Retired /> },
          { path: '/inbox/changes', label: 'Changes', view: <ProjectChanges /> },
          { path: '/inbox/preferences', label: 'Preferences', view: <Preferences /> },
        ]}
      />
    </Screen>
  );
}
