declare module "saxen" {
  type Decode = (text: string) => string;

  export class Parser {
    on(
      event: "openTag",
      listener: (tag: string, attributesOf: () => Record<string, string>, decode: Decode) => void,
    ): void;
    on(event: "text" | "cdata" | "closeTag", listener: (text: string, decode: Decode) => void): void;
    parse(xml: string): void;
  }
}
