// DSH's own React, typed as far as the cards use it.

export type Element = { readonly props: unknown };
export type Child = Element | string | false | undefined | Child[];

interface React {
  createElement(type: unknown, props: object | null, ...children: Child[]): Element;
  Fragment(props: { children?: Child }): Child;
  useState<State>(initial: State): [State, (next: State) => void];
  useEffect(effect: () => void | (() => void), dependencies: unknown[]): void;
  useId(): string;
}

declare global {
  namespace JSX {
    type Element = { readonly props: unknown };
    type ElementType = string | ((props: never) => Child);
    type IntrinsicElements = Record<string, Record<string, unknown>>;
    interface IntrinsicAttributes {
      key?: string | number;
    }
    interface ElementChildrenAttribute {
      children: unknown;
    }
  }
}

/** The argument of the client's factory, not Node's. */
declare const require: (name: "react") => React;

export const { createElement: h, Fragment, useState, useEffect, useId } = require("react");
