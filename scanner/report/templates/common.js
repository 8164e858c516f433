// What the map and the lists share. Text from the drive only ever becomes text nodes.

const PRINTED_ROWS = 100;

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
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

/** Keeps one page of a table in the document. Returns the function that sets its rows. */
function paged(name, pageSize, render) {
  const body = byId(`${name}-rows`);
  const [status, previous, next] = byId(`${name}-pager`).children;
  let rows = [];
  let start = 0;
  let onPaperOnly = [];

  function tell(size) {
    const end = Math.min(start + size, rows.length);
    status.textContent = rows.length
      ? `${number(start + 1)}–${number(end)} of ${number(rows.length)}`
      : "Nothing matches.";
  }

  function turnTo(first) {
    start = first;
    body.replaceChildren(...rows.slice(start, start + pageSize).map(render));
    tell(pageSize);
    previous.ariaDisabled = start === 0;
    next.ariaDisabled = start + pageSize >= rows.length;
    previous.hidden = next.hidden = rows.length <= pageSize;
  }

  for (const button of [previous, next]) {
    button.onclick = () => {
      if (button.ariaDisabled === "false") turnTo(start + pageSize * button.dataset.step);
    };
  }
  addEventListener("beforeprint", () => {
    onPaperOnly = rows.slice(start + pageSize, start + PRINTED_ROWS).map(render);
    body.append(...onPaperOnly);
    tell(PRINTED_ROWS);
  });
  addEventListener("afterprint", () => {
    for (const row of onPaperOnly) row.remove();
    tell(pageSize);
  });
  return (chosen) => {
    rows = chosen;
    turnTo(0);
  };
}
