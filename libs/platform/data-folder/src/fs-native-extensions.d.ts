// The package is pinned to 1.5.1, which has no types: 1.6.0 needs Node-API 10 and crashes Node 20 on loading.
declare module 'fs-native-extensions' {
  export function tryLock(fd: number): boolean;
  export function waitForLockSync(fd: number): void;
}
