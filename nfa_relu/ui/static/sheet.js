// The document being drawn, its undo history, and keeping both in step with the server.
import { tabStorage } from "./dom.js";

const MOST_UNDOS = 60;

export class Sheet {
  constructor() {
    const stored = JSON.parse(tabStorage.read("canvas") || "{}");
    Object.assign(this, { document: null, undos: [], redos: [], revision: null, number: 0 }, stored);
  }

  // Returns whether the document was replaced from elsewhere: an example, the table, a file.
  receive(data) {
    const isReplaced = data.revision !== this.revision || data.number > this.number;
    if (isReplaced) {
      const drawing = ({ states, edges }) => JSON.stringify([states, edges]);
      if (this.document && drawing(this.document) !== drawing(data.document)) this.remember();
      Object.assign(this, { document: data.document, revision: data.revision, number: data.number, wantsTidy: false });
      this.store();
    } else if (data.number === this.number) this.document.called = data.document.called;
    return isReplaced;
  }

  remember() {
    this.undos = [...this.undos.slice(1 - MOST_UNDOS), structuredClone(this.document)];
    this.redos = [];
  }

  edit(change) {
    this.remember();
    change(this.document);
    this.commit();
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.document);
    this.document = from.pop();
    this.commit();
  }

  commit() {
    this.number++;
    this.store();
    const { revision, number, document, wantsTidy } = this;
    this.send({ revision, number, document: structuredClone(document), tidy: Boolean(wantsTidy) });
  }

  store() {
    const { document, undos, redos, revision, number } = this;
    tabStorage.write("canvas", JSON.stringify({ document, undos, redos, revision, number }));
  }

  state(name) {
    return this.document.states.find((state) => state.name === name);
  }

  edge(from, to) {
    return this.document.edges.find((edge) => edge.from === from && edge.to === to);
  }

  addState(at) {
    let number = 0;
    while (this.state(`q${number}`)) number++;
    const state = { name: `q${number}`, at: at.map(Math.round), initial: !this.document.states.length, accepting: false };
    this.edit(({ states }) => states.push(state));
    return state;
  }

  rename(state, name) {
    this.edit(({ edges }) => {
      for (const edge of edges) {
        if (edge.from === state.name) edge.from = name;
        if (edge.to === state.name) edge.to = name;
      }
      state.name = name;
    });
  }

  setLabel(from, to, label) {
    const edge = this.edge(from, to);
    if (edge?.label !== label) this.edit(({ edges }) => (edge ? (edge.label = label) : edges.push({ from, to, label })));
  }

  toggle(states, role) {
    const value = !states.every((state) => state[role]);
    this.edit(() => states.forEach((state) => (state[role] = value)));
  }

  remove(items) {
    this.edit((document) => {
      document.states = document.states.filter((state) => !items.has(state));
      document.edges = document.edges.filter((edge) => !items.has(edge) && this.state(edge.from) && this.state(edge.to));
    });
  }
}
