import type { ProviderMethod, ProviderParams, ProviderResult } from '../../../shared/wire/provider/provider.js';
import type { Provider } from '../providers/provider.js';
import type { Services } from './services.js';

export type AfterRegister = Exclude<ProviderMethod, 'register'>;

export type ProviderHandler<Name extends AfterRegister> = (
  uses: Pick<Services, 'sends' | 'evidence' | 'files' | 'artifacts'>,
  provider: Provider,
  params: ProviderParams<Name>,
) => ProviderResult<Name> | Promise<ProviderResult<Name>>;

export const PROVIDER_HANDLERS: { [Name in AfterRegister]: ProviderHandler<Name> } = {
  heartbeat(_, provider, params) {
    provider.heartbeat(params);
    return {};
  },
  claim: (_, provider) => provider.claim(),
  arm: ({ sends }, provider, params) => sends.arm(provider.id, params),
  note_choice({ sends }, provider, params) {
    sends.choices.note(provider.id, params);
    return {};
  },
  complete({ sends }, provider, params) {
    // Its command may be long forgotten, as after a restart. The report counts all the same.
    if (params.result.kind === 'dispatch') sends.settle(params.result);
    provider.complete(params);
    return {};
  },
  report: ({ evidence }, provider, sighting) => evidence.apply(provider, sighting),
  put_chunk: ({ artifacts }, _, chunk) => artifacts.putChunk(chunk).then(() => ({})),
  file_chunk: async ({ files }, _, { digest, offset }) => ({ base64: await files.chunk(digest, offset) }),
};
