import type { Artifact } from '../../../shared/wire/answer.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import { isFileAddress, readAddress, refuseExpired, sendBytes } from '../artifacts/bytes.js';
import { clickDownload } from '../artifacts/click-download.js';
import { onDownloadNews, orderDownloads } from '../artifacts/download-line.js';
import { fileControls, fileIdOf, imageAddress } from '../artifacts/find-control.js';
import { findDrawn, type Reply } from '../artifacts/find-reply.js';
import { Preview } from '../artifacts/preview.js';
import { refuse } from '../refuse.js';
import type { Context } from './context.js';

type Fetch = Command<'fetch_artifact'>;
const MAX_CLICKS = 4;

/** The bytes of a transfer that broke off. The page may ignore a second click on a file. */
let unsent: { key: string; blob: Blob } | undefined;

function refuseUndrawn({ kind }: Artifact): never {
  const why = document.hidden ? ', as can happen in a hidden tab' : '';
  refuse('file_unavailable', `The page does not show this ${kind}${why}.`);
}

async function imageOf(context: Context, command: Fetch): Promise<Blob> {
  const { artifact } = command;
  const name = fileIdOf(artifact.ref) ?? '';
  let isGone = false;
  const stop = onDownloadNews((news) => {
    isGone ||= news.kind === 'failed' && news.file === name && news.isGone;
  });
  orderDownloads({ act: 'recall', name });
  const look = ({ view, turns, answer }: Reply) => imageAddress(view, turns, artifact, answer) ?? isGone;
  const address = await findDrawn(context, command, look).finally(stop);
  if (typeof address === 'string') return readAddress(address);
  return isGone ? refuseExpired() : refuseUndrawn(artifact);
}

async function fileOf(context: Context, command: Fetch): Promise<Blob> {
  const { artifact } = command;
  const { ref, name = ref } = artifact;
  const folder = ref.slice(0, ref.lastIndexOf('/') + 1);
  const found = await findDrawn(context, command, ({ view, turns, answer }) => {
    const controls = fileControls(view, turns, artifact, answer);
    return controls.length > 0 && { view, controls };
  });
  if (!found) return refuseUndrawn(artifact);
  for (const control of found.controls.slice(0, MAX_CLICKS)) {
    const { element, isSure } = control;
    // A click on a link to the file itself can take the tab away.
    if (element instanceof HTMLAnchorElement && isFileAddress(element.href)) {
      if (isSure) return readAddress(element.href);
      continue;
    }
    const preview = new Preview(found.view);
    const path = /^sandbox:(.*)/.exec(ref)?.[1];
    const blob = await clickDownload(control, preview, folder + name, path).finally(() => preview.close());
    if (blob) return blob;
  }
  return refuse('file_unavailable', "None of the page's controls gives this file.");
}

/** An image's `name` from the page is only its description. */
function nameOf({ kind, ref, name }: Artifact, mimeType: string): string | undefined {
  const extension = /^image\/(png|jpeg|webp|gif|avif|svg)/.exec(mimeType)?.[1];
  return kind === 'file' ? name : `${fileIdOf(ref) ?? 'image'}${extension ? `.${extension}` : ''}`;
}

/** Gets an image's or a file's bytes as a person does, and passes them to the broker. */
export async function fetchArtifact(context: Context, command: Fetch): Promise<ResultOf<'fetch_artifact'>> {
  const { identity, watch, artifact, transferId } = command;
  if (!context.witnesses.shows(identity)) refuse('target_identity_changed', 'The tab no longer shows the target.');
  const key = `${watch.attemptId} ${artifact.ref}`;
  const last = context.witnesses.page.lastExchange()?.userMessageId;
  try {
    if (unsent?.key !== key)
      unsent = { key, blob: await (artifact.kind === 'image' ? imageOf : fileOf)(context, command) };
  } finally {
    if (context.witnesses.page.lastExchange()?.userMessageId !== last && command.providerBinding.ownerToken)
      context.witnesses.page.scrollTo('newest');
  }
  const { blob } = unsent;
  await sendBytes(context.link, transferId, blob);
  unsent = undefined;
  const mimeType = blob.type.split(';')[0] || undefined;
  return { kind: 'artifact', size: blob.size, name: nameOf(artifact, mimeType ?? ''), mimeType };
}
