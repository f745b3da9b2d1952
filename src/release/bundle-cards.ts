import type { Plugin } from "../host/types.ts";

export interface CardSource {
  plugin: Plugin;
  folder: string;
  /** The id of the plugin's row in DSH. */
  rowId: string;
}

/** The client script of the DSH package `name`, holding the cards of these plugins. */
export function bundleCards(name: string, _sources: CardSource[]): Promise<string> {
  return Promise.resolve(`window.__ModuleLoader__.load({id:"${name}",factory:()=>({apply(){}})});\n`);
}
