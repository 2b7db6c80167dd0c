export { loadSettings, Settings, type SettingFlags } from './settings.js';
