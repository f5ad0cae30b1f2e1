// The stepper's word box, tool buttons and status line.
import { button, counted, html, patch, shorten, show } from "./dom.js";
import { LAST_ROUND } from "./run.js";

export const TOOLS = {
  hide: ["Hide later steps", "Let the room guess what comes next"],
  rounds: ["Closure by rounds", "Step through each round of the ε-closure"],
  counts: ["Path counts", "How many paths end in each state"],
  weights: ["Weights", "The matrix of the current symbol, and a neuron's sum"],
  layers: ["Layers", "The network unrolled, one layer a symbol"],
  subsets: ["Subset DFA", "The DFA whose states are the activation patterns"],
  why: ["Why?", "One accepting path, or why there is none"],
  table: ["Table", "The diagram and the heatmap as tables"],
  share: ["Link", "A link to this very step"],
};

export class Controls {
  constructor(stepper) {
    this.stepper = stepper;
    this.word = html("input", {
      type: "text",
      class: "word",
      "aria-label": "Word",
      placeholder: "ε (the empty word)",
      spellcheck: "false",
      autocomplete: "off",
      autocapitalize: "off",
      readonly: !stepper.send,
      oninput: () => stepper.setWord(this.word.value),
    });
    this.suggestions = html("span", { class: "suggestions" });
    this.verdict = html("div", { class: "verdict", "aria-live": "polite" });
    this.top = html("div", { class: "row" }, html("label", { class: "word-label" }, "Word", this.word), this.suggestions, this.verdict);

    this.status = html("div", { role: "status" });
    this.agreement = html("div", { class: "agreement" });
    this.bottom = html("div", { class: "status-line" }, this.status, this.agreement);
    this.notice = html("div", { class: "row notice" });
    this.tools = html("div", { class: "row tools" });
  }

  // After new data, as opposed to after each step.
  update() {
    const { stepper } = this;
    const { run, data } = stepper;
    show(
      this.suggestions,
      (data.suggestions ?? []).map(({ text, label, accepted }) =>
        button(`${accepted ? "✓" : "✗"} ${shorten(label, 14)}`, `Try this ${accepted ? "accepted" : "rejected"} word`, () => stepper.replay(text)),
      ),
    );
    this.toolButtons ??= stepper.offered.map((name) => button(...TOOLS[name], () => stepper.toggle(name), { name }));
    if (!this.tools.children.length) show(this.tools, this.toolButtons, data.full && run && html("span", { class: "faint device" }, `Network on: ${run.device}`));
    this.suggestions.hidden = Boolean(run?.edit); // the verdict is longer then, and must not wrap
    this.updateNotice();
  }

  // While the matrix is open, a flip is reported beside it, so that it does not move under the pointer.
  updateNotice() {
    const { run, data, open } = this.stepper;
    const problem = data.problem || run?.note;
    show(this.notice, problem ? html("span", { role: "alert" }, problem) : null, !open.has("weights") && this.editNotice());
  }

  editNotice() {
    const { stepper } = this;
    const edit = stepper.run?.edit;
    return edit && [
      html("span", null, html("b", null, `${counted(stepper.flipped.length, "weight")} changed. `), edit.verdict),
      edit.word != null && button("Replay it", null, () => stepper.replay(edit.word)),
      button("Restore the weights", null, () => stepper.restoreWeights()),
    ];
  }

  paint() {
    const { stepper } = this;
    const { run, step, round } = stepper;
    for (const tool of this.toolButtons) tool.setAttribute("aria-pressed", String(stepper.open.has(tool.name)));
    this.paintVerdict();
    const rounds = round === LAST_ROUND ? 0 : run.roundsAt(step);
    const closure = rounds ? (round ? ` · closure round ${round} of ${rounds}` : " · before the closure") : "";
    patch(this.status, `Step ${step} of ${run.length} `, html("b", null, run.setText(run.active("sets", step, round))), closure);
    this.agreement.textContent = run.values ? "" : run.agree[step] ? "= sets and neurons agree" : "≠ the neurons differ from the sets";
    this.agreement.classList.toggle("no", !run.agree[step]);
  }

  paintVerdict() {
    const { run, step, round } = this.stepper;
    const word = (accepted) => (accepted ? "✓ Accepted" : "✗ Rejected");
    const isOpen = this.stepper.isHidden(run.length) || (this.stepper.open.has("hide") && round < run.roundsAt(step));
    const edited = run.networkAccepted === run.accepted ? "" : ` by the automaton, ${word(run.networkAccepted)} by the changed network`;
    const text = isOpen ? "Accepted or rejected?" : (run.verdict ?? word(run.accepted) + edited);
    if (this.verdict.textContent !== text) this.verdict.textContent = text;
    this.verdict.className = `verdict ${isOpen || edited || run.verdict ? "" : run.accepted ? "yes" : "no"}`;
  }
}
