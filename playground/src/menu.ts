// The examples to choose from. While it is open, it runs each to see whether it passes.

import { byId, make } from "shared/dom.js";

import { judgements, verdictOn } from "./checks.js";
import type { Library, Project } from "./library.js";
import { Remote } from "./remote.js";

export class Menu {
  readonly #dialog = byId("menu", HTMLDialogElement);
  readonly #search = byId("search", HTMLInputElement);
  readonly #list = byId("menu-items", HTMLElement);
  readonly #remote = new Remote();
  /** By the text that was judged. */
  readonly #verdicts = new Map<string, { text: string; look: string }>();
  #items: { project: Project; button: HTMLElement; badge: HTMLElement }[] = [];
  #isJudging = false;

  constructor(library: Library, choose: (project: Project) => void) {
    byId("examples", HTMLElement).onclick = () => {
      this.#items = library.all().map((project) => {
        const badge = make("span");
        const title = make("strong", "", [project.title, library.isEdited(project) ? " (edited)" : ""]);
        const button = make("button", "item", [title, badge, make("small", "", [project.about])]);
        button.onclick = () => {
          this.#dialog.close();
          choose(project);
        };
        return { project, button, badge };
      });
      this.#search.value = "";
      this.#filter();
      this.#dialog.showModal();
      void this.#judgeAll();
    };
    this.#search.oninput = () => this.#filter();
    this.#dialog.onsubmit = (event) => {
      event.preventDefault();
      this.#list.querySelector("button")?.click();
    };
  }

  #filter(): void {
    const words = this.#search.value.toLowerCase().split(/\s+/);
    const groups = new Map<string, HTMLElement[]>();
    for (const { project: { title, group, about }, button } of this.#items) {
      const text = `${title} ${group} ${about}`.toLowerCase();
      if (words.every((word) => text.includes(word))) groups.set(group, [...(groups.get(group) ?? []), button]);
    }
    const parts = [...groups].flatMap(([group, buttons]) => [make("h2", "", [group]), make("div", "items", buttons)]);
    this.#list.replaceChildren(...(parts.length ? parts : [make("p", "faint", ["No example matches that."])]));
  }

  /** The smallest first, since the arena's matches take longest. */
  async #judgeAll(): Promise<void> {
    if (this.#isJudging) return;
    this.#isJudging = true;
    const size = (project: Project) => Object.keys(project.files).length;
    const next = () => this.#items.filter(({ badge }) => !badge.textContent).sort((a, b) => size(a.project) - size(b.project)).at(0);
    for (let item = next(); item && this.#dialog.open; item = next()) {
      const key = JSON.stringify(item.project.files);
      for await (const judgement of this.#verdicts.has(key) ? [] : judgements(this.#remote, item.project)) {
        if (judgement.isDone) this.#verdicts.set(key, verdictOn(judgement));
        if (!this.#dialog.open) break;
      }
      const verdict = this.#verdicts.get(key);
      Object.assign(item.badge, { textContent: verdict?.text ?? "", className: `badge ${verdict?.look}` });
    }
    this.#isJudging = false;
  }
}
