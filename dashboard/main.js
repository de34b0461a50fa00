/** @file Shows the page that the address names, inside the frame that all pages share. */

/** @import { ChosenFile } from "./files/chosen.js" */

import { currentToken, forgetToken, onTokenNeeded } from "./api/token.js";
import { CampaignPage } from "./campaign/page.js";
import { addressFor, newPage } from "./create/page.js";
import { onDrop } from "./files/chosen.js";
import { ListPage } from "./list/page.js";
import { SeriesPage } from "./series/page.js";
import { SettingsPage } from "./settings/page.js";
import { html, mount } from "./ui/screen.js";
import { promptForToken } from "./ui/token-prompt.js";

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {() => unknown} view
 * @property {boolean} [hasUnsaved] Whether leaving could lose a reading.
 */

/** @type {ChosenFile[]} Files on their way from the list to what is made of them. */
let dropped = [];
let visit = new AbortController();
let page = route();

/** @returns {Page} */
function route() {
  const { signal } = visit;
  const [, path = "", query] = /^#\/([\w/-]*)(\?.*)?$/.exec(location.hash) ?? [];
  const [kind, id, part] = path.split("/");
  if (kind === "new") return newPage(id, signal, dropped);
  if (id && (kind === "campaigns" || kind === "series")) {
    if (part === "settings") return new SettingsPage(kind, id, signal);
    return kind === "series" ? new SeriesPage(id, signal) : new CampaignPage(id, signal);
  }
  onDrop(signal, (...files) => {
    dropped = files;
    location.hash = addressFor(files);
  });
  return new ListPage(signal, new URLSearchParams(query));
}

function frame() {
  document.title = `${page.title} · Strandline`;
  return html`
    <header class="masthead">
      <a class="brand" href="#/"><img src="dashboard/icon.svg" alt="">Strandline</a>
      <nav aria-label="Main">
        <a href="#/">Campaigns</a>
        <a href="docs">API</a>
        ${currentToken() ? html`<button class="quiet" @click=${forgetToken}>Sign out</button>` : ""}
      </nav>
    </header>
    <main tabindex="-1">${page.view()}</main>`;
}

addEventListener("beforeunload", (event) => page.hasUnsaved && event.preventDefault());

addEventListener("hashchange", ({ oldURL }) => {
  if (page.hasUnsaved && !confirm("Some readings may not be stored yet. Leave them?")) {
    history.pushState(null, "", oldURL);
    return;
  }
  visit.abort();
  visit = new AbortController();
  page = route();
  dropped = [];
  // Starting from nothing keeps what was typed for one campaign from showing under another.
  mount(frame);
  scrollTo(0, 0);
  document.querySelector("main")?.focus({ preventScroll: true });
});

onTokenNeeded(promptForToken);
mount(frame);
