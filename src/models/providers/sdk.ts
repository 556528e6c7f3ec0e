import type { LanguageModel } from 'ai';

/** The AI SDK's model interface. Versions 2 to 4 agree on all that Heddle uses, but for token counts and endings. */
export type Sdk = Extract<LanguageModel, { specificationVersion: 'v3' }>;
export type SdkCall = Parameters<Sdk['doGenerate']>[0];
export type SdkMessage = SdkCall['prompt'][number];
export type SdkResult = Awaited<ReturnType<Sdk['doGenerate']>>;
export type SdkOptions = NonNullable<SdkCall['providerOptions']>;
