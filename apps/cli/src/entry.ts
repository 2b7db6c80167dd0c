import { fileURLToPath } from 'node:url';

/** The absolute path of this program, for starting it where `PATH` and the working folder are unknown. */
export const ENTRY_FILE = fileURLToPath(new URL('./main.js', import.meta.url));
