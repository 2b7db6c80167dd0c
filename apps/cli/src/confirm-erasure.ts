import { confirm } from './confirm.js';

export const confirmErasure = (what: string, options: { yes?: boolean }): Promise<void> =>
  confirm(`This erases ${what}, for ever.`, 'erase', 'Nothing was erased.', options);
