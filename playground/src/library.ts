// The examples, and the work that this browser keeps.

import type { Sources } from "./protocol.js";

const PREFIX = "lockcast:work:";
const LAST = "lockcast:last";

export interface Project extends Sources {
  id: string;
  title: string;
  group: string;
  about: string;
}

interface Catalogue {
  examples: (Omit<Project, "id" | "files"> & { paths: string[] })[];
  files: Record<string, string>;
}

/** A browser may forbid storage, and then even looking throws. */
function stored<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export class Library {
  readonly #examples: Map<string, Project>;

  private constructor({ examples, files }: Catalogue) {
    const projects = examples.map(({ paths, ...example }) => ({
      ...example,
      id: example.main.replace(/\.toml$/, ""),
      files: Object.fromEntries(paths.map((path) => [path, files[path]])),
    }));
    this.#examples = new Map(projects.map((project) => [project.id, project]));
  }

  static async load(): Promise<Library> {
    return new Library(await (await fetch("examples.json")).json());
  }

  /** What was opened or shared, and then the examples, each as last edited. */
  all(): Project[] {
    const keys = (stored(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX)).sort();
    const own = keys.map((key) => key.slice(PREFIX.length)).filter((id) => !this.#examples.has(id));
    return [...own, ...this.#examples.keys()].flatMap((id) => this.find(id) ?? []);
  }

  find(id: string): Project | undefined {
    return stored(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? "")) ?? structuredClone(this.#examples.get(id));
  }

  /** What was open last, or else the first example. */
  last(): Project {
    return this.find(stored(() => localStorage.getItem(LAST)) ?? "") ?? this.all()[0];
  }

  original(id: string): Project | undefined {
    return this.#examples.get(id);
  }

  isEdited({ id, files }: Project): boolean {
    return this.#examples.has(id) && JSON.stringify(files) !== JSON.stringify(this.original(id)?.files);
  }

  /** Says whether it will outlast a reload. */
  keep(project: Project): boolean {
    const isPristine = this.#examples.has(project.id) && !this.isEdited(project);
    const isKept = stored(() => {
      if (isPristine) localStorage.removeItem(PREFIX + project.id);
      else localStorage.setItem(PREFIX + project.id, JSON.stringify(project));
      localStorage.setItem(LAST, project.id);
      return true;
    });
    return isKept ?? isPristine;
  }

  forget(id: string): void {
    stored(() => localStorage.removeItem(PREFIX + id));
  }

  /** Files from a link or a disk are a project of their own, so that they overwrite no work. */
  adopt(sources: Sources, origin: string): Project {
    const same = this.all().find(({ main, files }) => JSON.stringify({ main, files }) === JSON.stringify(sources));
    const about = `${origin}, ${new Date().toLocaleString()}.`;
    return same ?? { ...sources, id: `work/${Date.now()}`, title: fileName(sources.main), group: "Your work", about };
  }
}

export const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
