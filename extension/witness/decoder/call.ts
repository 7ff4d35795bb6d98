import type { Refusal } from '../reply/trouble.js';
import type { Connection } from './feed.js';

/** What to do with the outcome of one request. A success goes to `stream` if there is one, else to `json`. */
export interface Call {
  stream?(): Connection;
  json?(body: unknown): void;
  fail?(refusal: Refusal): void;
}
