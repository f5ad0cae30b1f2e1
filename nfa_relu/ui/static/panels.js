// The stepper's smaller panels. Each has a `root` and repaints itself from the stepper's state.
import { Diagram } from "./diagram.js";
import { button, counted, html, patch, range, shorten, show, svg } from "./dom.js";
import { formatNumber, stepWindow } from "./run.js";

function table(headings, rows) {
  return html("table", { class: "plain" }, html("tr", null, headings.map((text) => html("th", { scope: "col" }, text))), rows);
}

const cells = (...texts) => texts.flat().map((text) => html("td", null, text));

export class Why {
  constructor(stepper) {
    this.stepper = stepper;
    this.root = html("div", { class: "card panel why" });
  }

  paint() {
    const { run, step } = this.stepper;
    const { path, reason } = run.why;
    if (!this.stepper.showsPath) {
      show(this.root, "The reason stays hidden until the last step.");
      return;
    }
    if (!path.length) {
      const jump = button(`Go to step ${run.why.step}`, null, () => this.stepper.goTo(run.why.step));
      patch(this.root, html("div", { class: "row" }, html("b", null, "Why it is rejected."), reason, jump));
      return;
    }
    const first = Math.max(0, Math.min(path.findIndex(([at]) => at === step) - 8, path.length - 24));
    const hops = path.slice(first, first + 24).map(([at, round, state], k) => [
      first + k > 0 && html("span", { class: "hop" }, `–${round ? "ε" : shorten(run.word[at - 1], 12)}→`),
      html("span", { class: `chip ${at === step ? "on" : ""}`, "data-state": state, "data-step": at }, shorten(run.states[state], 18)),
    ]);
    const parts = [first > 0 && "…", ...hops.flat(), first + 24 < path.length && "…"];
    patch(this.root, html("div", { class: "row" }, html("b", null, "One accepting path:"), parts));
  }
}

export class Subsets {
  constructor(stepper) {
    this.stepper = stepper;
    this.diagram = new Diagram("The subset DFA", { largest: 1.1 });
    this.caption = html("div", { class: "caption" });
    this.list = html("div", { class: "scrolling" });
    this.root = html("div", { class: "card subsets" }, this.caption, this.diagram.root, this.list);
  }

  build(subsets) {
    const { run } = this.stepper;
    const { names, sets, accepting, rows, complete, scene } = subsets;
    const symbols = range(0, Math.min(run.epsilon, 8));
    this.rows = names.map((name, k) =>
      html("tr", null, cells(name + (accepting[k] ? " ◎" : ""), sets[k], symbols.map((a) => names[rows[k][a]] ?? "…"))),
    );
    show(this.list, table(["Pattern", "Subset", ...symbols.map((a) => run.alphabet[a])], this.rows));
    this.diagram.root.hidden = !scene;
    if (scene) this.diagram.showScene(scene);
    this.summary = complete
      ? `Subset DFA: ${counted(names.length, "activation pattern")} of ${counted(run.stateCount, "neuron")}.`
      : `Subset DFA, cut short after its first ${names.length} activation patterns.`;
  }

  paint() {
    const { run, step } = this.stepper;
    const { subsets } = run;
    if (!subsets) {
      this.caption.textContent = "Building the subset DFA…";
      return;
    }
    if (subsets !== this.built) this.build((this.built = subsets));
    const [before, now] = [subsets.current[step - 1], subsets.current[step]];
    this.caption.textContent = this.summary + (now == null && !subsets.complete ? " This step's is beyond them." : "");
    this.rows.forEach((row, k) => row.classList.toggle("on", k === now));
    if (this.rows[now]) this.list.scrollTop = this.rows[now].offsetTop - this.list.clientHeight / 2;
    if (!subsets.scene) return;
    this.diagram.nodes.forEach((node, k) => node.classList.toggle("on", k === now));
    subsets.scene.arrows.forEach(({ source, target }, k) => {
      this.diagram.arrows[k].classList.toggle("on", source === before && target === now);
    });
  }
}

export class Tables {
  constructor(stepper) {
    this.stepper = stepper;
    this.moves = html("div", { class: "scrolling" });
    this.trace = html("div", { class: "scrolling" });
    this.root = html("div", { class: "card panel tables" }, this.moves, this.trace);
    this.steps = [0];
  }

  listMoves(run) {
    const drawn = run.scene?.arrows.map(({ source, target, symbols }) => [source, symbols, target]);
    const moves = drawn ?? run.incoming.flatMap((edges, target) => edges.map(([source, symbol]) => [source, [symbol], target]));
    const rows = moves.slice(0, 400).map(([source, symbols, target], k) => {
      const label = run.values ? run.scene?.arrows[k].label : null;
      const texts = [run.states[source], label ?? symbols.map((symbol) => run.alphabet[symbol]).join(", "), run.states[target]];
      return html("tr", { "data-source": source, "data-target": target }, cells(texts));
    });
    const more = moves.length > 400 && html("div", { class: "faint" }, `The first 400 of ${moves.length} moves.`);
    show(this.moves, table(["From", "On", "To"], rows), more);
  }

  paint() {
    const { stepper } = this;
    const { run, numbers } = stepper;
    if (this.listed !== run) this.listMoves((this.listed = run));
    this.steps = stepWindow(run, stepper.step, 12, this.steps[0]);
    const rows = this.steps.map((step) => {
      const value = (state) => (numbers ? formatNumber(numbers.numbers[step * run.size + state]) : +run.isOn("network", step, state));
      const listed = () => run.active("network", step).map((state) => run.states[state] + (numbers ? `: ${value(state)}` : ""));
      const shown = stepper.isHidden(step)
        ? ["?", "?"]
        : [run.setText(run.active("sets", step), 400), run.size <= 16 ? range(0, run.size).map(value).join("  ") : listed().slice(0, 400).join(", ")];
      return html("tr", { class: step === stepper.step ? "on" : null }, cells(step, step ? run.word[step - 1] : "", shown));
    });
    const neurons = run.size <= 16 ? `Neurons (${run.states.map((name) => shorten(name, 8)).join(", ")})` : "Neurons that are on";
    patch(this.trace, table(["Step", "Symbol", "Active states", neurons], rows));
  }
}

export class Share {
  constructor(stepper) {
    this.stepper = stepper;
    this.link = html("input", { type: "text", readonly: true, "aria-label": "Link to this step", onfocus: () => this.link.select() });
    this.copy = button("Copy", null, () => this.copyLink());
    this.note = html("div", { class: "faint" });
    this.code = html("div", { class: "code" });
    this.root = html("div", { class: "card panel share" }, html("div", { class: "grow" }, html("div", { class: "row" }, this.link, this.copy), this.note), this.code);
  }

  copyLink() {
    this.link.select();
    // The clipboard API is missing over plain HTTP, which is how a class is served.
    this.copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }

  paint() {
    const { share } = this.stepper.data;
    const isCurrent = Boolean(share?.url) && share.step === this.stepper.step && !this.stepper.isWaiting;
    this.copy.disabled = !isCurrent;
    this.link.value = isCurrent ? share.url : "";
    if (!share || share === this.shown) return;
    this.shown = share;
    this.copy.textContent = "Copy";
    const reach = !share.shared
      ? "This address works on any computer that runs the app on the same port. To open it to a class, start with nfa-relu --host."
      : share.qr.length ? "" : "It is too long for a QR code.";
    this.note.textContent = share.problem ?? `The link holds the automaton, the word, the step and the open views${this.stepper.flipped.length ? ", but not the changed weights" : ""}. ${reach}`;
    const side = (share.qr?.length ?? 0) + 8;
    const d = share.qr?.flatMap((row, y) => [...row].map((dark, x) => (+dark ? `M${x + 4} ${y + 4}h1v1h-1z` : ""))).join("");
    show(this.code, Boolean(d) && svg("svg", { viewBox: `0 0 ${side} ${side}`, role: "img", "aria-label": "QR code of the link" }, svg("path", { d })));
  }
}
