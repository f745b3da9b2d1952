// A model that is named without its service.

import type { Host } from "../../core/host.ts";
import type { ModelService, ModelServices } from "../../core/models.ts";
import { NotSent } from "./outcome.ts";

/** Never picks among several, since that would choose who receives the user's code. */
export async function soleService(services: ModelServices, model: string, host: Host): Promise<ModelService> {
  const ids = await services.offering(model);
  const service = ids.length === 1 ? services.open(ids[0]!) : undefined;
  if (service) return service;
  const [cause, choice] = ids.length > 1
    ? ["Several services list", ids.join(" or ")]
    : ["No service lists", "a service"];
  throw new NotSent(
    "not_configured",
    `${cause} the model ${model}. The user can ${host.howToSet("provider", choice)}.`,
  );
}
