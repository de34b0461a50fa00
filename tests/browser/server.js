/** @file Runs a real `strandline serve` on a temporary database, and talks to it from outside. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export class Server {
  #process;

  static async start(token) {
    assert(process.env.STRANDLINE_BIN, "set STRANDLINE_BIN to the path of the strandline program");
    const folder = await mkdtemp(join(tmpdir(), "strandline-browser-"));
    const server = Object.assign(new Server(), { token, folder, address: await freeAddress() });
    await server.resume();
    return server;
  }

  get url() {
    return `http://${this.address}`;
  }

  get #database() {
    return `sqlite://${join(this.folder, "test.db")}`;
  }

  /** Makes a token with a role, and gives its secret. */
  createToken(role) {
    const command = ["token", "create", role, "--role", role, "--database-url", this.#database];
    const options = { encoding: "utf8", stdio: "pipe" };
    return execFileSync(process.env.STRANDLINE_BIN, command, options).trim();
  }

  /** Starts the program, again on the same address and database if it was killed. */
  async resume() {
    const flags = ["--listen", this.address, "--database-url", this.#database];
    const env = { STRANDLINE_LOG: "warn", ...(this.token && { STRANDLINE_TOKEN: this.token }) };
    const stdio = ["ignore", "ignore", "inherit"];
    this.#process = spawn(process.env.STRANDLINE_BIN, ["serve", ...flags], { env, stdio });
    await once(this.#process, "spawn");
    while (!(await fetch(`${this.url}/health`).catch(() => undefined))?.ok) {
      assert.equal(this.#process.exitCode, null, "the server ended before it was ready");
      await setTimeout(50);
    }
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async remove() {
    await this.kill();
    await rm(this.folder, { recursive: true });
  }

  async call(method, path, body) {
    const headers = this.token ? { Authorization: `Bearer ${this.token}` } : {};
    const response = await fetch(`${this.url}/v1/${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const text = await response.text();
    assert(response.ok, text);
    return text && JSON.parse(text);
  }

  campaign(id) {
    const path = `campaigns/${id}`;
    return {
      url: `${this.url}/#/${path}`,
      get: (route = "") => this.call("GET", path + route),
      change: (settings) => this.call("PATCH", path, settings),
      remove: () => this.call("DELETE", path),
      ask: async (count, client) =>
        (await this.call("POST", `${path}/ask`, { count, client, resume: false })).suggestions,
      tell: (...observations) => this.call("POST", `${path}/tell`, { observations }),
      values: async () =>
        (await this.call("GET", `${path}/observations`)).items.map(({ value }) => value),
    };
  }

  async create(draft) {
    return this.campaign((await this.call("POST", "campaigns", draft)).id);
  }

  async createSeries(draft) {
    const path = `series/${(await this.call("POST", "series", draft)).id}`;
    return {
      url: `${this.url}/#/${path}`,
      get: (route = "") => this.call("GET", path + route),
      change: (settings) => this.call("PATCH", path, settings),
      add: (...history) => this.call("POST", `${path}/samples`, { history }),
      start: async (name) =>
        this.campaign((await this.call("POST", `${path}/campaigns`, { name })).id),
    };
  }
}

async function freeAddress() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return `127.0.0.1:${port}`;
}
