// The files, one at a time. Each keeps its own undo history.

import { StreamLanguage } from "@codemirror/language";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type TransactionSpec } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { EditorView, basicSetup } from "codemirror";
import type { Location } from "lockcast";
import { byId, make } from "shared/dom.js";

import { fileName } from "./library.js";
import type { Check, Sources } from "./protocol.js";

export class Editor {
  readonly #view = new EditorView({ parent: byId("editor", HTMLElement) });
  readonly #states = new Map<string, EditorState>();
  readonly #tabs = new Map<string, HTMLButtonElement>();
  readonly #onEdit: (path: string, text: string) => void;
  #path = "";

  constructor(onEdit: (path: string, text: string) => void) {
    this.#onEdit = onEdit;
    // The list of checks grows as a mistake is typed, and would cover the line being written.
    new ResizeObserver(() => this.#view.hasFocus && this.#view.dispatch({ scrollIntoView: true })).observe(this.#view.dom);
  }

  open({ main, files }: Sources): void {
    [this.#states, this.#tabs].forEach((map) => map.clear());
    const names = Object.keys(files).map(fileName);
    for (const [path, text] of Object.entries(files)) {
      const isAmbiguous = names.indexOf(fileName(path)) !== names.lastIndexOf(fileName(path));
      const tab = Object.assign(make("button", "", [isAmbiguous ? path : fileName(path)]), { type: "button", title: path });
      tab.onclick = () => this.#show(path);
      this.#tabs.set(path, tab);
      this.#states.set(path, this.#stateOf(path, text));
    }
    byId("files", HTMLElement).replaceChildren(...this.#tabs.values());
    this.#show(main);
  }

  /** An edit like any other, which can be undone. */
  replace(path: string, text: string): void {
    const old = this.#states.get(path)?.doc.toString();
    if (old === undefined || old === text) return;
    this.#change(path, { changes: { from: 0, to: old.length, insert: text } });
    this.#onEdit(path, text);
  }

  /** Underlines what is at fault, and colours the tabs of its files. */
  mark(checks: Check[]): void {
    const faults = checks.filter(({ state }) => state !== "passed" && state !== "pending");
    for (const [path, state] of this.#states) {
      const marks = faults.flatMap(({ state: kind, text, location }) => {
        if (location?.file !== path) return [];
        const [from, to] = [location.start, location.end].map((offset) => Math.min(offset, state.doc.length));
        return [{ from, to, message: text, severity: kind === "warning" ? ("warning" as const) : ("error" as const) }];
      });
      this.#change(path, setDiagnostics(state, marks));
      const look = marks.some(({ severity }) => severity === "error") ? "bad" : marks.length ? "warning" : "";
      this.#tabs.get(path)?.setAttribute("class", look);
    }
  }

  goTo({ file, start, end }: Location): void {
    if (!this.#states.has(file)) return;
    this.#show(file);
    const [anchor, head] = [end, start].map((offset) => Math.min(offset, this.#view.state.doc.length));
    this.#view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(head, { y: "center" }) });
    this.#view.focus();
  }

  #change(path: string, change: TransactionSpec): void {
    const state = this.#states.get(path);
    if (path === this.#path) this.#view.dispatch(change);
    else if (state) this.#states.set(path, state.update(change).state);
  }

  #show(path: string): void {
    this.#path = path;
    this.#view.setState(this.#states.get(path) ?? EditorState.create());
    this.#view.dispatch({ scrollIntoView: true });
    this.#tabs.forEach((tab, each) => (tab.ariaPressed = String(each === path)));
  }

  #stateOf(path: string, doc: string): EditorState {
    const mode = /\.toml$/i.test(path) ? toml : /\.json$/i.test(path) ? json : undefined;
    const listener = EditorView.updateListener.of(({ state, docChanged }) => {
      this.#states.set(path, state);
      if (docChanged) this.#onEdit(path, state.doc.toString());
    });
    const label = EditorView.contentAttributes.of({ "aria-label": path });
    const language = mode ? [StreamLanguage.define(mode), EditorView.lineWrapping] : [];
    return EditorState.create({ doc, extensions: [basicSetup, oneDark, lintGutter(), language, listener, label] });
  }
}
