// Untrusted Markdown as a tree of harmless tags. It has no attribute that loads or leads anywhere: HTML stays text,
// and a link or an image is its words, followed by its address.

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";

export type MarkdownNode = string | { tag: Tag; children: MarkdownNode[]; start?: number };
type Tag = typeof SAME_NAME[number] | "p" | "h4" | "pre" | "code" | "ol" | "ul" | "li" | "table" | "tr" | "th" | "td";

const SAME_NAME = ["strong", "em", "del", "blockquote", "hr", "br"] as const;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };

export function parseMarkdown(text: string): MarkdownNode[] {
  try {
    return nodesOf(Lexer.lex(text));
  } catch {
    // Nested too deeply.
    return [{ tag: "pre", children: [text] }];
  }
}

function nodesOf(tokens: Token[] = []): MarkdownNode[] {
  return (tokens as MarkedToken[]).flatMap(nodeOf);
}

function nodeOf(token: MarkedToken): MarkdownNode | MarkdownNode[] {
  const children = nodesOf((token as Tokens.Generic).tokens);
  switch (token.type) {
    case "space":
      return [];
    case "paragraph":
      return { tag: "p", children };
    case "heading":
      return { tag: "h4", children };
    case "code":
      return { tag: "pre", children: [token.text] };
    case "codespan":
      return { tag: "code", children: [token.text] };
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? children : token.raw.replace(/&(#?\w+);/g, decoded);
    case "link":
    case "image":
      return token.raw === token.text || token.text === token.href ? token.text : [...children, ` (${token.href})`];
    case "list":
      return {
        tag: token.ordered ? "ol" : "ul",
        start: token.start === "" ? undefined : token.start,
        children: token.items.map(({ tokens }) => ({ tag: "li", children: nodesOf(tokens) })),
      };
    case "table":
      return { tag: "table", children: [token.header, ...token.rows].map(rowOf) };
    default: {
      const tag = SAME_NAME.find((name) => name === token.type);
      return tag ? { tag, children } : token.raw;
    }
  }
}

function rowOf(cells: Tokens.TableCell[]): MarkdownNode {
  return {
    tag: "tr",
    children: cells.map(({ header, tokens }) => ({ tag: header ? "th" : "td", children: nodesOf(tokens) })),
  };
}

function decoded(entity: string, name: string): string {
  return Object.hasOwn(ENTITIES, name) ? ENTITIES[name]! : entity;
}
