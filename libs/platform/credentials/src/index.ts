export {
  credentialsIn,
  DETECTOR_VERSION,
  holdsCredential,
  REDACTED,
  withoutCredentials,
  withoutCredentialsAcross,
} from './credentials.js';
