// Fills in the parts that this report has.

/** Starts a list of files. A row may end in a value that is not shown, which its menu chooses by. */
async function startList(name) {
  const list = byId(`${name}-list`);
  if (!list) return;
  const rows = await load(name);
  const columns = list.querySelectorAll("th").length;
  const cell = (text) => element("td", {}, element("bdi", {}, text));
  const setRows = paged(name, 20, (row) => element("tr", {}, ...row.slice(0, columns).map(cell)));
  bind(name, list.querySelectorAll("input, select"));
  follow([`${name}-text`, `${name}-only`], (text, only) => {
    const hasWords = searching(text, (row) => row.join("\n"));
    setRows(rows.filter((row) => (!only || row[columns] === only) && hasWords(row)));
    list.open ||= Boolean(text || only || view.has(`${name}-page`));
  });
  for (const button of list.previousElementSibling.querySelectorAll("[data-only]")) {
    const values = { [`${name}-only`]: button.dataset.only, [`${name}-text`]: "", [`${name}-page`]: "" };
    button.onclick = () => change(values, { section: list.id });
  }
  addEventListener("beforeprint", () => {
    const wasOpen = list.open;
    list.open = true;
    addEventListener("afterprint", () => (list.open = wasOpen), { once: true });
  });
}

const facts = await load("facts");
if (byId("map")) await startMap(facts);
if (byId("files")) await startFileTable(facts);
await Promise.all(["dismissed", "unread", "language", "change"].map(startList));
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.onclick = (event) => {
    event.preventDefault(); // which would put the section in the place of the filters
    change({}, { section: link.hash.slice(1) });
  };
}
document.body.dataset.ready = "";
