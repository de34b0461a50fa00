/** @file Stands between the page and the server, on loopback, to delay, lose or replace answers. */

import { once } from "node:events";
import { createServer, request } from "node:http";
import { pipeline } from "node:stream";

export class Relay {
  #listener = createServer((incoming, outgoing) => this.#handle(incoming, outgoing));
  #rules = [];
  #streams = new Set();

  static async before(server) {
    const relay = Object.assign(new Relay(), { target: server.url });
    await once(relay.#listener.listen(0, "127.0.0.1"), "listening");
    relay.url = `http://127.0.0.1:${relay.#listener.address().port}`;
    return relay;
  }

  /** The same campaign, as the page sees it through this proxy. */
  to(campaign) {
    return { ...campaign, url: campaign.url.replace(this.target, this.url) };
  }

  /** Keeps back matching requests until the function that it returns is called. */
  hold(pattern) {
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const end = this.#add(pattern, (pass) => released.then(pass));
    return () => release(end());
  }

  /** Lets the server act on the next matching request, and breaks off its answer. */
  loseAnswer(pattern) {
    const end = this.#add(pattern, (pass, outgoing) => {
      end();
      pass((answer) => {
        // Chromium itself repeats a request whose connection closes before the first byte.
        outgoing.writeHead(answer.statusCode, { "Content-Length": 100 });
        outgoing.write("{", () => outgoing.destroy());
        answer.resume();
      });
    });
  }

  /** Answers matching requests in the server's place, until the function that it returns is called. */
  fail(pattern, status) {
    return this.#add(pattern, (_, outgoing) => outgoing.writeHead(status).end("Bad Gateway"));
  }

  /** Passes matching JSON answers and events through `change`, which edits them in place. */
  edit(pattern, change) {
    const edited = (text) => {
      const body = JSON.parse(text);
      change(body);
      return JSON.stringify(body);
    };
    return this.#add(pattern, (pass, outgoing) =>
      pass(async (answer) => {
        const type = answer.headers["content-type"];
        outgoing.writeHead(answer.statusCode, { "Content-Type": type });
        answer.setEncoding("utf8").on("error", () => outgoing.destroy());
        if (type.includes("json")) outgoing.end(edited((await answer.toArray()).join("")));
        else
          answer.on("data", (text) => outgoing.write(text.replace(/(?<=^data: ?)\{.*/gm, edited)));
      }),
    );
  }

  /** Ends the open event streams in good order, as a server that stops does. */
  endStreams() {
    for (const { answer, outgoing } of this.#streams) answer.unpipe() && outgoing.end();
  }

  /** Leaves the open event streams open, and passes nothing more. */
  freezeStreams() {
    for (const { answer } of this.#streams) answer.unpipe();
  }

  close() {
    this.#listener.close().closeAllConnections();
  }

  #add(pattern, act) {
    const rule = { pattern, act };
    this.#rules.push(rule);
    return () => {
      this.#rules = this.#rules.filter((other) => other !== rule);
    };
  }

  #handle(incoming, outgoing) {
    const { method, url } = incoming;
    const relay = (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers);
      answer.on("error", () => outgoing.destroy()).pipe(outgoing);
      if (url.endsWith("/events")) this.#streams.add({ answer, outgoing });
    };
    const pass = (onAnswer = relay) => {
      const headers = { ...incoming.headers, "accept-encoding": "identity" };
      const onward = request(this.target + url, { method, headers, agent: false }, onAnswer);
      onward.on("error", () => outgoing.destroy());
      pipeline(incoming, onward, () => {});
    };
    // The page's own files have names like those of the routes.
    const rules = url.startsWith("/v1/") ? this.#rules : [];
    const rule = rules.find(({ pattern }) => pattern.test(`${method} ${url}`));
    if (rule) rule.act(pass, outgoing);
    else pass();
  }
}
