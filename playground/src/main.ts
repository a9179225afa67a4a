// The open project, which the editor, the checks and the match all follow.

import { byId } from "shared/dom.js";

import { judgements, showChecks } from "./checks.js";
import { controlledMatch } from "./controls.js";
import { Editor } from "./editor.js";
import { Library, type Project } from "./library.js";
import { Menu } from "./menu.js";
import { Remote, messageOf } from "./remote.js";
import { download, pack, unpack, upload } from "./transfer.js";

/** In milliseconds. */
const [TYPING_PAUSE, NOTICE_TIME] = [250, 8000];
const SHARED = "#files=";

const library = await Library.load();
const [match, editor, checker] = [controlledMatch(), new Editor(edit), new Remote()];
let project = library.last();
/** Counts changes, so that a check of older text knows to stop. */
let revision = 0;
let [checkTimer, noticeTimer] = [0, 0];

function notify(text: string): void {
  const notice = byId("notice", HTMLElement);
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_TIME);
}

function open(next: Project): void {
  project = next;
  document.title = `${project.title}: lockcast playground`;
  byId("examples", HTMLElement).textContent = project.title;
  Object.assign(byId("about", HTMLElement), { textContent: project.about, title: project.about });
  history.replaceState(null, "", `#${project.id}`);
  editor.open(project);
  match.close();
  changed(0);
}

function choose(next: Project): void {
  if (next.id !== project.id) history.pushState(null, "");
  open(next);
}

function edit(path: string, text: string): void {
  if (project.files[path] === text) return;
  project.files = { ...project.files, [path]: text };
  changed(TYPING_PAUSE);
}

function changed(delay: number): void {
  if (!library.keep(project)) notify("This browser will not keep your work. Use Save or Share.");
  const [revert, isOwn] = [byId("revert", HTMLElement), !library.original(project.id)];
  Object.assign(revert, { hidden: !isOwn && !library.isEdited(project), textContent: isOwn ? "Delete" : "Revert" });
  revert.title = isOwn ? "Remove these files from this browser" : "Put the example back as it was. Undo brings your edits back";
  const current = ++revision;
  clearTimeout(checkTimer);
  checkTimer = setTimeout(() => void check(current), delay);
}

async function check(current: number): Promise<void> {
  const sources = { main: project.main, files: project.files };
  let isFirst = true;
  for await (const judgement of judgements(checker, sources)) {
    if (current !== revision) return;
    if (isFirst) match.take(judgement.loads ? sources : undefined);
    editor.mark(showChecks(judgement, (location) => editor.goTo(location)));
    isFirst = false;
  }
}

async function followAddress(): Promise<void> {
  const { hash } = location;
  try {
    const found = hash.startsWith(SHARED) ? library.adopt(await unpack(hash.slice(SHARED.length)), "From a link") : library.find(hash.slice(1));
    if (!found && hash) notify("This browser has nothing under that address. Use Share to make a link that holds the files.");
    open(found ?? project);
  } catch (error) {
    notify(`Cannot open that link: ${messageOf(error)}.`);
    open(project);
  }
}

function revert(): void {
  const original = library.original(project.id);
  if (original) return Object.entries(original.files).forEach(([path, text]) => editor.replace(path, text));
  if (!confirm(`Delete ${project.title} from this browser?`)) return;
  library.forget(project.id);
  open(library.last());
}

async function share(): Promise<void> {
  const [link, title] = [byId("link-text", HTMLInputElement), byId("link-title", HTMLElement)];
  link.value = new URL(SHARED + (await pack(project)), location.href).href;
  title.textContent = "Copy this link";
  byId("link", HTMLDialogElement).showModal();
  link.select();
  // Without the clipboard, the link is there to be copied by hand.
  await navigator.clipboard?.writeText(link.value).then(() => (title.textContent = "Link copied"), () => {});
}

async function openFiles(picker: HTMLInputElement): Promise<void> {
  try {
    choose(library.adopt(await upload([...(picker.files ?? [])], project), "From files"));
  } catch (error) {
    notify(`Cannot open that: ${messageOf(error)}.`);
  }
  picker.value = "";
}

const picker = byId("picker", HTMLInputElement);
picker.onchange = () => openFiles(picker);
const help = () => byId("keys", HTMLDialogElement).showModal();
for (const [id, action] of Object.entries({ revert, share, help, save: () => download(project), open: () => picker.click() })) {
  byId(id, HTMLElement).onclick = action;
}
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
}
new Menu(library, choose);
window.onpopstate = followAddress;
await followAddress();
