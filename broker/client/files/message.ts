import type { TextFile } from './bundle.js';
import type { SecretFile } from './screen.js';
import type { LocalUpload } from './uploads.js';

export interface AttachedFile {
  path: string;
  bytes: number;
  /** As numbered text in the prompt, as numbered text in the uploaded bundle, uploaded as it is, or in the archive. */
  sentAs: 'prompt' | 'bundle' | 'upload' | 'zip';
  /** Of a text, where the request is large enough to be counted. */
  tokens?: number;
}

/** A prompt with what goes beside it. */
export interface Message {
  prompt: string;
  uploads: LocalUpload[];
  files: AttachedFile[];
  secrets: SecretFile[];
  /** The files that go as text. */
  texts: TextFile[];
}
