// The stepper's word box, tape, buttons and status line.
import { button, counted, html, iconButton, patch, shorten, show } from "./dom.js";
import { LAST_ROUND, stepWindow } from "./run.js";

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

const PLAY = "M8 5v14l11-7z";
const PAUSE = "M9 5v14M15 5v14";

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

    this.play = iconButton(PLAY, "Play", () => stepper.togglePlay());
    this.scrubber = html("input", { type: "range", min: 0, "aria-label": "Step", oninput: () => stepper.goTo(+this.scrubber.value) });
    this.tape = html("div", { class: "tape", "aria-label": "Tape", role: "group" });
    this.transport = html(
      "div",
      { class: "row transport" },
      iconButton("M6 5v14M18 5l-8 7 8 7", "First step", () => stepper.goTo(0)),
      iconButton("M15 5l-7 7 7 7", "Back", () => stepper.move(-1)),
      this.play,
      iconButton("M9 5l7 7-7 7", "Forward", () => stepper.move(1)),
      iconButton("M18 5v14M6 5l8 7-8 7", "Last step", () => stepper.goTo(Infinity)),
      this.scrubber,
      this.tape,
    );
    this.steps = [0];
    new ResizeObserver(([{ contentRect }]) => {
      this.tapeWidth = contentRect.width;
      if (stepper.run) this.paintTape();
    }).observe(this.tape);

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
    const edit = run?.edit && [
      html("span", null, html("b", null, `${counted(stepper.flipped.length, "weight")} changed. `), run.edit.verdict),
      run.edit.word != null && button("Replay it", null, () => stepper.replay(run.edit.word)),
      button("Restore the weights", null, () => stepper.restoreWeights()),
    ];
    const problem = data.problem || run?.note;
    show(this.notice, problem ? html("span", { role: "alert" }, problem) : null, edit || null);
  }

  paint() {
    const { stepper } = this;
    const { run, step, round } = stepper;
    this.scrubber.max = run.length;
    this.scrubber.value = step;
    this.play.querySelector("path").setAttribute("d", stepper.timer ? PAUSE : PLAY);
    this.play.setAttribute("aria-label", (this.play.title = stepper.timer ? "Pause" : "Play"));
    for (const tool of this.toolButtons) tool.setAttribute("aria-pressed", String(stepper.open.has(tool.name)));
    this.paintTape();
    this.paintVerdict();
    const rounds = round === LAST_ROUND ? 0 : run.roundsAt(step);
    const closure = rounds ? (round ? ` · closure round ${round} of ${rounds}` : " · before the closure") : "";
    patch(this.status, `Step ${step} of ${run.length} `, html("b", null, run.setText(run.active("sets", step, round))), closure);
    this.agreement.textContent = run.values ? "" : run.agree[step] ? "= sets and neurons agree" : "≠ the neurons differ from the sets";
    this.agreement.classList.toggle("no", !run.agree[step]);
  }

  paintTape() {
    const { stepper } = this;
    const { run, step } = stepper;
    const width = 22 + 11 * Math.min(8, run.longestSymbol);
    this.steps = stepWindow(run, step, Math.max(3, Math.floor(((this.tapeWidth ?? 600) - 30) / (width + 2))), this.steps[0]);
    const cells = this.steps.map((at) => {
      const kind = at === step ? "on" : at < step ? "read" : "";
      const unknown = at && run.symbolAt(at) < 0 ? "unknown" : "";
      const text = at ? shorten(run.word[at - 1], 8).replace(" ", "␣") : "▸";
      return html("span", { class: `${kind} ${unknown}`, style: `width: ${width}px`, title: `Step ${at}`, onclick: () => stepper.goTo(at) }, text);
    });
    patch(this.tape, this.steps[0] > 0 && "…", cells, this.steps.at(-1) < run.length && "…");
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
