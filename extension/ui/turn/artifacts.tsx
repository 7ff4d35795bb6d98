import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { toErrorInfo } from '../../../shared/errors.js';
import type { Artifact } from '../../../shared/wire/answer.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { ActionButton, type Actions } from '../parts/actions.js';
import { useConnected } from '../parts/snapshot.js';
import { clip, formatSize } from '../parts/wording.js';
import { call } from '../parts/worker.js';

/** Never SVG, which is a document that can hold scripts. */
const RASTER_TYPE = /^image\/(png|jpeg|gif|webp|avif)$/;
const LARGEST_SHOWN_BYTES = 25_000_000;

async function readFile(key: string, sha256: string, signal: AbortSignal): Promise<BlobPart[]> {
  const pieces: BlobPart[] = [];
  for (let offset = 0; !signal.aborted; ) {
    const { base64 } = await call('file_read', { key, sha256, offset });
    if (!base64) break;
    const piece = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    pieces.push(piece);
    offset += piece.length;
  }
  return pieces;
}

function StoredImage({ turnKey, artifact }: { turnKey: string; artifact: Artifact }): ComponentChildren {
  const { sha256, mimeType: type = '', size = 0, name } = artifact;
  const [url, setUrl] = useState<string>();
  const dialog = useRef<HTMLDialogElement>(null);
  const [problem, setProblem] = useState<string>();
  const isWanted = !!useConnected() && !url && RASTER_TYPE.test(type) && size <= LARGEST_SHOWN_BYTES;
  useLayoutEffect(() => {
    setProblem(undefined);
    if (!isWanted || !sha256) return;
    const reading = new AbortController();
    readFile(turnKey, sha256, reading.signal).then(
      (pieces) => reading.signal.aborted || setUrl(URL.createObjectURL(new Blob(pieces, { type }))),
      (error) => reading.signal.aborted || setProblem(toErrorInfo(error).message),
    );
    return () => reading.abort();
  }, [isWanted, sha256]);
  useLayoutEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  if (problem) return <p class="muted">{clip(problem)}</p>;
  if (!url) return null;
  const alt = name ?? 'Made by ChatGPT';
  return (
    <>
      <button type="button" class="picture" aria-label={`Enlarge ${alt}`} onClick={() => dialog.current?.showModal()}>
        <img src={url} alt={alt} />
      </button>
      {/* Its own Escape must not close the turn too. */}
      <dialog ref={dialog} onClick={() => dialog.current?.close()} onKeyDown={(event) => event.stopPropagation()}>
        <img src={url} alt={alt} />
        <button type="button">Close image</button>
      </dialog>
    </>
  );
}

/** It has no type, so that the browser only ever stores it. */
async function save(key: string, { sha256 = '', name, kind, mimeType = '' }: Artifact): Promise<void> {
  const blob = new Blob(await readFile(key, sha256, new AbortController().signal), {
    type: 'application/octet-stream',
  });
  const download = name ?? `${kind}.${/^image\/(\w+)/.exec(mimeType)?.[1] ?? 'bin'}`;
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function Artifacts({ turn: { key, answer }, actions }: { turn: Turn; actions: Actions }): ComponentChildren {
  const artifacts = answer?.artifacts ?? [];
  if (artifacts.length === 0) return null;
  const fetchFiles = () => call('files', { key, fetch: true });
  return (
    <section class="artifacts">
      <div class="heading">
        <h3>Images and files</h3>
        {artifacts.some(({ sha256 }) => !sha256) && (
          <ActionButton actions={actions} name="Fetch" look="quiet" onPress={fetchFiles}>
            {actions.isPending('Fetch') ? 'Fetching…' : 'Fetch'}
          </ActionButton>
        )}
      </div>
      <ul>
        {artifacts.map((artifact) => {
          const { ref, name, kind, size, problem } = artifact;
          return (
            <li key={ref}>
              <StoredImage turnKey={key} artifact={artifact} />
              <bdi>{clip(name ?? kind, 200)}</bdi>{' '}
              <span class={problem ? 'muted problem' : 'muted'}>
                {clip(problem ?? (size === undefined ? 'not fetched' : formatSize(size)))}
              </span>
              {artifact.sha256 && (
                <ActionButton actions={actions} name={`save ${ref}`} look="quiet" onPress={() => save(key, artifact)}>
                  Save<span class="unseen">{` ${name ?? kind}`}</span>
                </ActionButton>
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
