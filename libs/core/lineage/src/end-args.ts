import { Flag, Time } from '#verbs';
import { ChangeArgs } from './change-args.js';

/** For a change after which a version holds. Without either, it keeps the memory's own end. */
export class EndArgs extends ChangeArgs {
  @Time({ optional: true, about: 'Default: its own, even if past.' }) valid_to?: string;
  @Flag({ optional: true }) no_end?: boolean;
}
