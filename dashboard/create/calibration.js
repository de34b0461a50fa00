/** @file The form for a new calibration. */

import { blankAxis, parameterFields } from "../edit/axes.js";
import { Draft } from "../edit/draft.js";
import { blankExperiment, experimentFields } from "../edit/experiments.js";
import { limitFields } from "../edit/limits.js";
import { namingFields } from "../edit/naming.js";
import { sendDraft } from "../edit/send.js";
import { formError, submitting } from "../ui/form.js";
import { card } from "../ui/parts.js";
import { html } from "../ui/screen.js";
import { createAndOpen } from "./submit.js";

/** Parameters, and the data that they should explain. */
export class NewCalibration {
  #signal;
  #draft = new Draft({
    kind: "calibration",
    domain: { axes: [blankAxis()] },
    experiments: [blankExperiment()],
  });

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
  }

  view() {
    const draft = this.#draft;
    const domain = draft.root.at("domain");
    const submit = submitting((form) =>
      sendDraft(draft, form, () => createAndOpen("campaigns", draft.read(), this.#signal)),
    );
    return html`
      <form class="stack" @submit=${submit}>
        ${card("1. The simulator's parameters", [parameterFields(domain), limitFields(domain)])}
        ${card("2. The data to match", experimentFields(draft.root))}
        ${card("3. Name and tags", namingFields(draft.root))}
        ${formError}
        <div class="actions"><button class="primary">Create calibration</button></div>
      </form>`;
  }
}
