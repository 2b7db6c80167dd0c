import { AppShell, Box, Burger, Button, Group, Image, ScrollArea, Text } from '@mantine/core';
import { useDisclosure, useMediaQuery } from '@mantine/hooks';
import { Suspense, useEffect, useRef, type ReactNode } from 'react';
import { Redirect, Router, useLocation } from 'wouter';
import { useLiveUpdates } from '../api/live.js';
import { Account, ActingAs } from './account.js';
import { CrashGuard } from './crash.js';
import { inFragment } from './location.js';
import mark from './mark.svg';
import { Navigation } from './navigation.js';
import { SCREENS } from './screens.js';
import { SeenByInviter, LockoutWarning } from './account-notices.js';

function CurrentScreen(): ReactNode {
  const [location] = useLocation();
  useEffect(() => void scrollTo(0, 0), [location]);
  const screen = Object.values(SCREENS)
    .flat()
    .find(({ path }) => `${location}/`.startsWith(`${path}/`));
  if (!screen) return <Redirect to="/memories" replace />;
  return (
    <CrashGuard key={screen.path}>
      <Suspense>
        <screen.View />
      </Suspense>
    </CrashGuard>
  );
}

export function Shell(): ReactNode {
  const [isMenuOpen, menu] = useDisclosure();
  const isWide = useMediaQuery('(min-width: 48em)', undefined, { getInitialValueInEffect: false });
  const main = useRef<HTMLElement>(null);
  useLiveUpdates();
  return (
    <Router {...inFragment}>
      <AppShell
        header={{ height: 48 }}
        navbar={{ width: 196, breakpoint: 'sm', collapsed: { mobile: !isMenuOpen } }}
        padding={{ base: 'sm', sm: 'lg' }}
      >
        <AppShell.Header px="md">
          <Group h="100%" justify="space-between" wrap="nowrap">
            <Group gap="xs" wrap="nowrap">
              <Burger
                opened={isMenuOpen}
                onClick={menu.toggle}
                hiddenFrom="sm"
                size="sm"
                aria-label="Menu"
                aria-expanded={isMenuOpen}
              />
              <Image src={mark} alt="" w={22} />
              <Text fw={650} size="lg">
                Engram
              </Text>
              <Button className="skip-link" onClick={() => main.current?.focus()}>
                Skip to content
              </Button>
            </Group>
            <Account />
          </Group>
        </AppShell.Header>
        <AppShell.Navbar p="xs" inert={!isWide && !isMenuOpen}>
          <ScrollArea>
            <Navigation onGo={menu.close} />
          </ScrollArea>
        </AppShell.Navbar>
        <AppShell.Main ref={main} tabIndex={-1} style={{ outline: 'none' }}>
          <Box maw={1120} mx="auto">
            <ActingAs />
            <LockoutWarning />
            <SeenByInviter />
            <CurrentScreen />
          </Box>
        </AppShell.Main>
      </AppShell>
    </Router>
  );
}
