import { Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';

interface PathTab {
  path: string;
  label: string;
  view: ReactNode;
}

/** Tabs that each have an address. The first is shown for an address that matches none. */
export function PathTabs({ tabs }: { tabs: PathTab[] }): ReactNode {
  const [location, navigate] = useLocation();
  const current = tabs.find(({ path }) => path === location) ?? tabs[0];
  return (
    <Tabs value={current.path} onChange={(path) => path && navigate(path)} keepMounted={false}>
      <Tabs.List mb="sm">
        {tabs.map(({ path, label }) => (
          <Tabs.Tab key={path} value={path}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(({ path, view }) => (
        <Tabs.Panel key={path} value={path}>
          {view}
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
