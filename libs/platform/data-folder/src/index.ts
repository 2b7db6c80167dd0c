export { folderHolder, lockFolder, unusableFolder, type FolderHolder } from './folder-lock.js';
