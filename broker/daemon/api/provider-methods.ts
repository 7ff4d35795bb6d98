import type { ProviderMethod, ProviderParams, ProviderResult } from '../../../shared/wire/provider.js';
import { applySighting } from '../follow/evidence.js';
import type { Provider } from '../providers/provider.js';
import type { Parts } from '../turns/parts.js';

export type AfterRegister = Exclude<ProviderMethod, 'register'>;

export type ProviderHandler<Name extends AfterRegister> = (
  parts: Parts,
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
  complete({ sends }, provider, params) {
    // Its command may be long forgotten, as after a restart. The report counts all the same.
    if (params.result.kind === 'dispatch') sends.settle(params.result);
    provider.complete(params);
    return {};
  },
  report: (parts, provider, sighting) => applySighting(parts, provider, sighting),
  file_chunk: async ({ files }, _, { digest, offset }) => ({ base64: await files.chunk(digest, offset) }),
};
