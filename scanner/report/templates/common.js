// What the map and the lists share. Text from the drive only ever becomes text nodes.

const PRINTED_ROWS = 100;

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
// A URL has slashes, even on Windows.
const separatorIn = (path, separator) => (path.includes("://") ? "/" : separator);
const badge = (level) => element("span", { className: `level ${level}` }, capitalised(level));

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const loaded = new Map();

/** A block of data, parsed when it is first needed. */
function load(name) {
  if (!loaded.has(name)) loaded.set(name, parse(byId(`data-${name}`)));
  return loaded.get(name);
}

async function parse({ type, textContent }) {
  if (type === "application/json") return JSON.parse(textContent);
  const binary = atob(textContent);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Tells whether a row has every word of a search, whatever their case and accents. */
function searching(search, textOf) {
  const words = folded(search).split(/\s+/).filter(Boolean);
  return (row) => words.every((word) => (row.searched ??= folded(textOf(row))).includes(word));
}

// Every filter, order and page is in the address, so that back and reload keep them.
let view = new URLSearchParams(location.hash.slice(1));
const followers = [];

/** Draws a part now, and again whenever one of these keys of the view changes. */
function follow(keys, draw) {
  let drawn;
  followers.push(() => {
    const values = keys.map((key) => view.get(key) ?? "");
    if (drawn !== (drawn = JSON.stringify(values))) draw(...values);
  });
  followers.at(-1)();
}

/** Sets keys of the view, or drops those with no value, and goes to a section if one is named. */
function change(values, { section, replace } = {}) {
  for (const [key, value] of Object.entries(values)) value ? view.set(key, value) : view.delete(key);
  history[replace ? "replaceState" : "pushState"](null, "", `#${view}`);
  for (const follower of followers) follower();
  if (!section) return;
  byId(section).scrollIntoView();
  Object.assign(byId(section), { tabIndex: -1 }).focus({ preventScroll: true });
}

addEventListener("popstate", () => {
  view = new URLSearchParams(location.hash.slice(1));
  for (const follower of followers) follower();
});

/** Ties a list's fields to the keys with their names. */
function bind(list, fields) {
  for (const field of fields) {
    follow([field.name], (value) => (field.value = value));
    field.oninput = field.onchange = () => {
      const before = view.get(field.name) ?? "";
      const replace = field.type === "search" && before && field.value; // a word is one step back
      if (field.value !== before) change({ [field.name]: field.value, [`${list}-page`]: "" }, { replace });
    };
  }
}

/** Keeps one page of a table in the document, and on paper its first rows. Returns what sets its rows. */
function paged(name, pageSize, render, onPage = null) {
  const key = `${name}-page`;
  const [status, previous, next] = byId(`${name}-pager`).children;
  let rows = [];

  function show(page = Math.trunc(view.get(key)) || 1, size = pageSize) {
    const pages = Math.ceil(rows.length / pageSize);
    page = Math.max(1, Math.min(page, pages));
    const start = (page - 1) * pageSize;
    const shown = rows.slice(start, start + size).map((row) => (row.shown ??= render(row)));
    byId(`${name}-rows`).replaceChildren(...shown.flatMap((row) => [row, row.details]).filter(Boolean));
    status.textContent = rows.length
      ? `${number(start + 1)}–${number(start + shown.length)} of ${number(rows.length)}`
      : "Nothing matches.";
    for (const [button, to] of [[previous, page - 1], [next, page + 1]]) {
      button.hidden = pages < 2;
      button.ariaDisabled = to < 1 || to > pages;
      button.onclick = () => button.ariaDisabled === "false" && change({ [key]: to > 1 && to });
    }
    onPage?.(rows.slice(start, start + pageSize), rows.slice(start + pageSize), next.onclick);
  }

  follow([key], () => show());
  addEventListener("beforeprint", () => show(1, onPage ? pageSize : PRINTED_ROWS));
  addEventListener("afterprint", () => show());
  return (chosen) => {
    rows = chosen;
    show();
  };
}
