// A second model, through a service of the harness.

/** The model services that the user has set up in the harness. */
export interface ModelServices {
  /** Undefined when the harness has no such service. */
  open(service: string): ModelService | undefined;
}

export interface ModelService {
  /** Where requests go, as far as it is known. Holds no credentials. */
  endpoint: string;
  /** Sends once, with no tools and no history. Throws when the service fails. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
}

export interface ModelRequest {
  model: string;
  system: string;
  prompt: string;
  maxTokens?: number;
  effort?: string;
  /** Think as little as the service allows, so that a small budget reaches the reply. */
  thinkLeast?: boolean;
}

export type ModelEvent =
  | { type: "text"; text: string }
  | { type: "usage"; usage: Usage }
  | { type: "end"; cutShort: boolean };

export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
}
