// Read access to a run that Python computed. Nothing here decides what the automaton does.
import { range } from "./dom.js";

function unpack({ kind, bytes }) {
  const text = atob(bytes);
  const buffer = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) buffer[i] = text.charCodeAt(i);
  return new globalThis[`${kind}Array`](buffer.buffer);
}

export const LAST_ROUND = Infinity;

export function formatNumber(value) {
  if (value === Infinity) return "∞";
  if (Number.isInteger(value) && Math.abs(value) < 1e5) return String(value);
  const size = Math.abs(value);
  const text = size >= 0.01 && size < 1000 ? String(+value.toPrecision(2)) : value.toExponential(0).replace("+", "");
  return text.replace("-", "−");
}

export class Run {
  constructor(data) {
    Object.assign(this, data);
    this.size = data.states.length;
    this.length = data.word.length;
    this.longestSymbol = data.word.reduce((most, symbol) => Math.max(most, symbol.length), 1);
    this.epsilon = data.alphabet.length - 1;
    this.accepting = new Set(data.accepting);
    for (const name of ["sets", "network", "sums"]) this[name] = unpack(data[name]);
    for (const name of ["counts", "values"]) {
      if (data[name]) this[name] = { ...data[name], numbers: unpack(data[name].numbers) };
    }
    this.incoming = data.states.map(() => []);
    const edges = unpack(data.edges);
    for (let k = 0; k < edges.length; k += 3) this.incoming[edges[k + 2]].push([edges[k], edges[k + 1]]);
    this.onPath = new Set(data.why.path.map(([step, , state]) => step * this.size + state));
  }

  // `source` is "sets" or "network". The round in which the state came on, or -1 if it stayed off.
  roundOf(source, step, state) {
    return this[source][step * this.size + state] - 1;
  }

  isOn(source, step, state, round = LAST_ROUND) {
    const since = step < 0 ? -1 : this.roundOf(source, step, state);
    return since >= 0 && since <= round;
  }

  active(source, step, round = LAST_ROUND) {
    return range(0, this.size).filter((state) => this.isOn(source, step, state, round));
  }

  roundsAt(step) {
    const most = (cells) => cells.subarray(step * this.size, (step + 1) * this.size).reduce((a, b) => Math.max(a, b), 1);
    return Math.max(most(this.sets), most(this.network)) - 1;
  }

  sum(step, state) {
    return this.sums[step * this.size + state];
  }

  symbolAt(step) {
    return step ? this.reads[step - 1] : -1;
  }

  sourcesOf(target, symbol) {
    return this.incoming[target].filter(([, read]) => read === symbol).map(([source]) => source);
  }

  // Whether a move on `symbol` out of `state` carried a signal into this step.
  carries(source, step, round, state, symbol, byRound) {
    if (symbol === this.epsilon) return this.isOn(source, step, state, round - 1);
    return symbol === this.symbolAt(step) && this.isOn(source, step - 1, state) && !(byRound && round > 0);
  }

  setText(states, most = 24) {
    if (!states.length) return "∅";
    const names = states.slice(0, most).map((state) => this.states[state]);
    return `{${names.join(", ")}${states.length > most ? `, … ${states.length} in all` : ""}}`;
  }

  // At most `most` states, in order, taken from the candidates first.
  pick(most, ...candidates) {
    const chosen = new Set([...candidates.flat().filter((state) => state != null), ...range(0, Math.min(most, this.size))]);
    return [...chosen].slice(0, most).sort((a, b) => a - b);
  }
}

// The steps to show, `count` at a time, moving on only when `step` nears the edge.
export function stepWindow({ length }, step, count, first = 0) {
  const margin = Math.min(2, Math.floor((count - 1) / 2));
  const start = Math.min(Math.max(first, step + margin + 1 - count), step - margin);
  const from = Math.max(0, Math.min(start, length + 1 - count));
  return range(from, Math.min(length + 1, from + count));
}
