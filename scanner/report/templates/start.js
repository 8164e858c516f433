// Fills in the parts that this report has.

async function startList(name) {
  const list = byId(`${name}-list`);
  if (!list) return;
  const rows = await load(name);
  const cell = (text) => element("td", {}, element("bdi", {}, text));
  const setRows = paged(name, 20, (row) => element("tr", {}, ...row.map(cell)));
  const search = list.querySelector("input");
  search.oninput = () => setRows(rows.filter(searching(search.value, (row) => row.join("\n"))));
  setRows(rows);
  addEventListener("beforeprint", () => {
    const wasOpen = list.open;
    list.open = true;
    addEventListener("afterprint", () => (list.open = wasOpen), { once: true });
  });
}

const facts = await load("facts");
if (byId("map")) drawMap([facts.map]);
if (byId("files")) await startFileTable(facts);
await Promise.all(["dismissed", "unread", "language", "change"].map(startList));
document.body.dataset.ready = "";
