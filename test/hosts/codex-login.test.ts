import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import * as assert from "uvu/assert";
import { codex } from "../support/codex.ts";
import { modelServer, toolsOffered } from "../support/model-server.ts";
import { sandbox } from "../support/sandbox.ts";
import { suite } from "../support/suite.ts";

const MODEL = "gpt-6.3-astra";
const CLAIMS = {
  exp: 4e9,
  "https://api.openai.com/auth": {
    chatgpt_plan_type: "plus",
    chatgpt_account_id: "a",
  },
};
const TOKEN = `e30.${Buffer.from(JSON.stringify(CLAIMS)).toString("base64url")}.made-up`;

suite("Advisor through Codex's login", (test) => {
  test("sends the approved text alone, leaves the login as it is, and refuses a keyring", async () => {
    const [box, model] = [
      sandbox(),
      await modelServer([], { [MODEL]: "Advice." }),
    ];
    // Anything meant for another host ends at the stand-in.
    box.env.HTTPS_PROXY = model.url;
    const { home } = codex(box, model);
    const config = `openai_base_url = "${model.url}/v1"\nchatgpt_base_url = "${model.url}/account"
developer_instructions = "PRIVATE"\nanalytics.enabled = false\nfeatures.plugins = false\n`;
    box.write("config.toml", config, home);
    const tokens = {
      id_token: TOKEN,
      access_token: TOKEN,
      refresh_token: "made-up",
      account_id: "a",
    };
    const login = JSON.stringify({
      auth_mode: "chatgpt",
      tokens,
      last_refresh: new Date().toISOString(),
    });
    const loginFile = box.write("auth.json", login, home);
    for (const folder of [home, box.workspace]) {
      box.write("AGENTS.md", "PRIVATE", folder);
    }
    box.write(
      ".agents/skills/mine/SKILL.md",
      "---\nname: mine\ndescription: PRIVATE\n---\nPRIVATE",
      box.home,
    );
    box.settings("advisor", {
      protocol: "codex",
      model: MODEL,
      approvalMode: "always",
    });

    const asked = await box.cli("advisor", ["ask", "/review @AGENTS.md $mine"]);
    assert.equal([asked.stderr, asked.stdout], ["", "Advice.\n"]);
    const requests = model.requests.filter(({ url }) => url.endsWith("/responses"));
    assert.equal(requests.map(({ headers }) => headers.authorization), [
      `Bearer ${TOKEN}`,
    ]);
    const [{ text, body }] = requests;
    assert.not.match(text, "PRIVATE");
    assert.equal([
      toolsOffered({ body }),
      body.input.flatMap(({ tools = [] }) => tools),
    ], [[], []]);
    const texts = body.input.flatMap(({ content = [] }) => content.map(({ text }) => text));
    assert.equal(texts.filter((text) => !text.startsWith("You advise a coding agent")), [
      "## Question\n```\n/review @AGENTS.md $mine\n```",
    ]);
    assert.is(readFileSync(loginFile, "utf8"), login);
    const { consultations } = JSON.parse(
      (await box.cli("advisor", ["log", "--json", "--since", "1h"])).stdout,
    );
    assert.is(consultations[0].endpoint, `Codex at ${model.url}/v1`);
    assert.match(
      (await box.cli("advisor", ["doctor", "--online"])).stdout,
      `${MODEL} answered in`,
    );
    assert.match(
      (await box.cli("advisor", ["prune", "0"])).stdout,
      "Deleted 1 record ",
    );

    box.write(
      "config.toml",
      `cli_auth_credentials_store = "keyring"\n${config}`,
      home,
    );
    assert.match(
      (await box.cli("advisor", ["ask", "Why?"])).stderr,
      /not_configured.*keyring/,
    );
  });
});
