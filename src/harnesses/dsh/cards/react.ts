// DSH's own React, typed as far as the cards use it.

export type Element = { readonly props: unknown };
export type Child = Element | string | false | undefined | Child[];

interface React {
  createElement<Props>(type: string | ((props: Props) => Child), props: Props | null, ...children: Child[]): Element;
  useState<State>(initial: State): [State, (next: State) => void];
  useEffect(effect: () => void | (() => void), dependencies: unknown[]): void;
  useId(): string;
}

/** The argument of the client's factory, not Node's. */
declare const require: (name: "react") => React;

export const { createElement: h, useState, useEffect, useId } = require("react");

/** A `div` with one of the classes in styles.css. */
export function box(name: string, ...children: Child[]): Element {
  return h("div", { className: `tp-${name}` }, ...children);
}

export function button(label: string, onClick: () => void, props?: object): Element {
  return h("button", { type: "button", onClick, ...props }, label);
}
