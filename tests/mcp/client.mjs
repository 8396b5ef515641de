// Makes calls with the official TypeScript client, and prints what each returned or threw.
// usage: node client.mjs SDK_FOLDER URL TOKEN '[[name, arguments], ...]'
import { createRequire } from "node:module";

const [folder, url, token, calls] = process.argv.slice(2);
const require = createRequire(`${folder}/package.json`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const client = new Client({ name: "test", version: "1" });
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
await client.listTools(); // from here on it checks each result against the tool's output schema
for (const [name, given] of JSON.parse(calls)) {
  const { isError, structuredContent, thrown } = await client
    .callTool({ name, arguments: given })
    .catch((error) => ({ thrown: `${name}: ${error.message}` }));
  console.log(JSON.stringify({ isError, structuredContent, thrown }));
}
await client.close();
