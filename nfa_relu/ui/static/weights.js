// The current symbol's matrix, whose weights can be flipped, and one neuron's arithmetic.
import { button, html, patch, range, shorten } from "./dom.js";
import { LAST_ROUND, formatNumber } from "./run.js";

const WHOLE_UP_TO = 10;
const ROWS_OF_LARGER = 6;

export class Weights {
  constructor(stepper) {
    this.stepper = stepper;
    this.root = html("div", { class: "card panel weights" });
    this.chosen = null;
  }

  // The matrix that this step or round applied, unless the user chose another at this step.
  shownSymbol() {
    const { run, step, round } = this.stepper;
    if (this.chosen?.step === step && this.chosen.symbol <= run.epsilon) return this.chosen.symbol;
    if (round > 0 && round !== LAST_ROUND) return run.epsilon;
    return Math.max(0, step ? run.symbolAt(step) : (run.reads[0] ?? 0));
  }

  paint() {
    const [symbol, edit] = [this.shownSymbol(), this.stepper.controls.editNotice()];
    patch(this.root, this.matrix(symbol), html("div", { class: "beside" }, this.symbols(symbol), this.arithmetic(), edit && html("div", { class: "row notice" }, edit)));
  }

  name(symbol) {
    const { run } = this.stepper;
    return symbol === run.epsilon ? "E" : `W[${shorten(run.alphabet[symbol], 10)}]`;
  }

  symbols(shown) {
    const { run, step } = this.stepper;
    const choose = (symbol) => () => {
      this.chosen = { symbol, step };
      this.stepper.paint();
    };
    const offered = [...new Set([...range(0, Math.min(run.epsilon, 10)), shown, run.epsilon])];
    const attributes = (symbol) => ({ "aria-pressed": String(symbol === shown) });
    return html(
      "div",
      { class: "row" },
      offered.map((symbol) => button(this.name(symbol), "Show this matrix", choose(symbol), attributes(symbol))),
      html("span", { class: "faint" }, "Columns are sources, rows are targets.", this.stepper.send && " Click a weight to flip it."),
    );
  }

  matrix(symbol) {
    const { stepper } = this;
    const { run, step, round, selected } = stepper;
    const states = run.pick(
      run.size <= WHOLE_UP_TO ? WHOLE_UP_TO : ROWS_OF_LARGER,
      selected,
      selected == null ? [] : run.sourcesOf(selected, symbol),
      run.active("network", step).slice(0, ROWS_OF_LARGER / 2),
      step ? run.active("network", step - 1) : [],
    );
    const applied = symbol === run.symbolAt(step);
    const feeds = (source) => run.carries("network", step, round, source, symbol, false);
    const header = (state, scope) =>
      html(
        "th",
        { scope, "data-state": state, class: scope === "col" && feeds(state) ? "on" : null },
        button(shorten(run.states[state], 8), "Show this neuron's arithmetic"),
      );
    const rows = states.map((target) => {
      const sources = new Set(run.sourcesOf(target, symbol));
      const cells = states.map((source) => {
        const weight = +sources.has(source);
        const label = `Weight from ${run.states[source]} to ${run.states[target]} on ${run.alphabet[symbol]}`;
        const classes = [weight && "one", weight && feeds(source) && "on", stepper.isFlipped(source, symbol, target) && "flipped"];
        return html(
          "td",
          { class: classes.filter(Boolean).join(" "), "data-source": source, "data-target": target },
          button(weight, label, () => stepper.flip(source, symbol, target), {
            "aria-label": label,
            disabled: !stepper.send,
          }),
        );
      });
      const sum = applied && html("td", { class: "sum" }, run.sum(step, target));
      return html("tr", { "data-row": target }, header(target, "row"), cells, sum);
    });
    const partial = states.length < run.stateCount && html("caption", null, `${states.length} of ${run.stateCount} neurons`);
    const top = [html("th", null, this.name(symbol)), states.map((state) => header(state, "col")), applied && html("th", null, "sum")];
    return html("table", { class: "matrix" }, partial, html("tr", null, top), rows);
  }

  arithmetic() {
    const { run, step, round, selected } = this.stepper;
    const line = (...parts) => html("div", null, parts);
    if (selected == null) {
      const ending = step === run.length && round >= run.roundsAt(step) && line(`f·s = ${run.score}, and the word is accepted when that is at least 1.`);
      return html("div", { class: "arithmetic" }, line(`Click a state, a cell or a row to see that neuron's sum.${this.stepper.open.has("counts") ? " Here each neuron is capped at 1, unlike the path counts." : ""}`), ending);
    }
    const name = run.states[selected];
    const sum = run.sum(step, selected);
    const lines = [];
    if (!step) lines.push(line(`${name} is ${sum ? "a" : "not a"} start state, so it begins at ${sum}.`));
    else {
      const sources = run.sourcesOf(selected, run.symbolAt(step));
      const isWhole = run.stateCount <= 8;
      const terms = (isWhole ? range(0, run.size) : sources.slice(0, 16)).map((source, k) => {
        const [weight, input] = [+sources.includes(source), +run.isOn("network", step - 1, source)];
        const term = html(weight && input ? "b" : "span", { "data-state": source }, `${weight}·${input}`);
        return [k ? " + " : "", term, html("sub", null, shorten(run.states[source], 8))];
      });
      const rest = !isWhole && sources.length > 16 ? " + …" : terms.length ? "" : "no incoming weight";
      lines.push(line(`${name} on ${run.word[step - 1]}: `, ...terms.flat(), rest, " = ", html("b", null, sum)));
      lines.push(line(`sat(${sum}) = ReLU(${sum}) − ReLU(${sum} − 1) = `, html("b", null, +run.isOn("network", step, selected, 0))));
    }
    const since = run.roundOf("network", step, selected);
    if (since > 0 && since <= round) {
      const sources = run.sourcesOf(selected, run.epsilon).filter((source) => run.isOn("network", step, source, since - 1));
      lines.push(line(`Closure round ${since}, by ε from ${run.setText(sources, 6)}: sat(0 + ${sources.length}) = `, html("b", null, 1)));
    }
    if (run.counts && this.stepper.open.has("counts")) {
      const paths = formatNumber(run.counts.numbers[step * run.size + selected]);
      lines.push(line("Without sat, the sums count paths, as in the heatmap: ", html("b", null, paths)));
    }
    return html("div", { class: "arithmetic" }, lines);
  }
}
