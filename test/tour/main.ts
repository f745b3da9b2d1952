// `npm start`: the three plugins inside real DSH. With a DeepSeek key it opens the web app; without, it plays a tour.
import process from "node:process";
import { install } from "../support/hosts.ts";
import { playTour } from "./scripted.ts";
import { openWebApp } from "./web-app.ts";

/** The newest that can be installed here. */
function chooseDsh() {
  return ["0.2", "0.1"].find((version) => {
    const cause = install(`DSH ${version}`);
    if (cause) console.error(`DSH ${version} cannot be installed: ${cause}.`);
    return !cause;
  }) ?? process.exit(1);
}

process.exitCode = await (process.env.DEEPSEEK_API_KEY ? openWebApp : playTour)(chooseDsh());
