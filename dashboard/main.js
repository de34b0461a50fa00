/** @file Shows the page that the address names, inside the frame that all pages share. */

/** @import { ChosenFile } from "./files/chosen.js" */

import { currentToken, forgetToken, onTokenNeeded } from "./api/token.js";
import { CampaignPage } from "./campaign/page.js";
import { CreatePage } from "./create/page.js";
import { onDrop } from "./files/chosen.js";
import { ListPage } from "./list/page.js";
import { SeriesPage } from "./series/page.js";
import { html, mount } from "./ui/screen.js";
import { promptForToken } from "./ui/token-prompt.js";

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {() => unknown} view
 * @property {boolean} [hasUnsaved] Whether leaving could lose a reading.
 */

/** @type {ChosenFile | undefined} A file on its way from the list to a new campaign. */
let dropped;
let visit = new AbortController();
let page = route();

/** @returns {Page} */
function route() {
  const [, kind, id] = /^#\/(\w+)\/([\w-]+)$/.exec(location.hash) ?? [];
  if (kind === "campaigns") return new CampaignPage(id, visit.signal);
  if (kind === "series") return new SeriesPage(id, visit.signal);
  if (location.hash === "#/new") return new CreatePage(visit.signal, dropped);
  onDrop(visit.signal, (file) => {
    dropped = file;
    location.hash = "#/new";
  });
  return new ListPage(visit.signal);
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
  dropped = undefined;
  // Starting from nothing keeps what was typed for one campaign from showing under another.
  mount(frame);
  scrollTo(0, 0);
  document.querySelector("main")?.focus({ preventScroll: true });
});

onTokenNeeded(promptForToken);
mount(frame);
