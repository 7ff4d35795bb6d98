// The readers ask the same few questions dozens of times between two mutations. What is remembered here is never stale:
// a mutation counts from the moment it is made, not from when observers are told.
import { ANY_MUTATION } from './until.js';

type Memory = Map<object, Map<string, unknown>>;

const ofMarkup: Memory = new Map();
const ofLook: Memory = new Map();
let observer: MutationObserver | undefined;
let isObserving = false;

function forget(): void {
  ofMarkup.clear();
  ofLook.clear();
  observer?.disconnect();
  isObserving = false;
}

function recall<Value>(memory: Memory, subject: object, question: string, read: () => Value): Value {
  observer ??= new MutationObserver(forget);
  if (observer.takeRecords().length > 0) forget();
  if (!isObserving) observer.observe(document, ANY_MUTATION);
  isObserving = true;
  const answers = memory.get(subject) ?? new Map<string, unknown>();
  memory.set(subject, answers);
  if (!answers.has(question)) answers.set(question, read());
  return answers.get(question) as Value;
}

/** For what only the document's markup decides. */
export function rememberMarkup<Value>(subject: object, question: string, read: () => Value): Value {
  return recall(ofMarkup, subject, question, read);
}

/** For what styles decide too. They can change with no mutation, but not while this script runs. */
export function rememberLook<Value>(subject: object, question: string, read: () => Value): Value {
  if (ofLook.size === 0) queueMicrotask(() => ofLook.clear());
  return recall(ofLook, subject, question, read);
}
