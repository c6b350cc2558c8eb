// The parts of the jsonld package that relvec uses. It has no types for them.

declare module "jsonld/lib/ContextResolver.js" {
  export default class ContextResolver {
    constructor(options: { sharedCache: Map<string, unknown> });
  }
}

declare module "jsonld/lib/context.js" {
  interface Context {
    mappings: Map<string, { "@id": string; _prefix?: boolean } | null>;
  }
  export function getInitialContext(options: object): Context;
  export function process(input: { activeCtx: Context; localCtx: unknown; options: object }): Promise<Context>;
}

declare module "jsonld/lib/expand.js" {
  export function expand(input: { activeCtx: object; element: unknown; options: object }): Promise<unknown>;
}
