// The file table: filters, sorting, and each file's details.

const GREATEST_FIRST = ["score", "people", "exposure"];
const FILTERS = ["text", "level", "kind", "type", "exposure", "owner", "state", "only", "folder", "copy"];
const DOWNLOADED = ["path", "level", "score", "people", "exposure", "owner", "kinds", "modified", "type", "state"];

/** Puts these filters in the place of all others, and takes the reader to the table. */
function showFiles(filters) {
  const cleared = Object.fromEntries([...FILTERS, "file-page"].map((key) => [key, ""]));
  change({ ...cleared, ...filters }, { section: "files" });
}

function filtered(files, { text = "", level, kind, type, owner, exposure, state, only, folder, copy }, { root, separator }) {
  const hasWords = searching(text, (file) => [root + file.path, file.owner, ...file.openTo, ...file.kinds].join("\n"));
  const below = (folder + separatorIn(folder ?? "", separator)).slice(root.length);
  return files.filter(
    (file) =>
      (!level || file.level === level) &&
      (!kind || file.kinds.includes(kind)) &&
      (!type || file.type === type) &&
      (!state || file.state === state) &&
      (!owner || file.owner === owner) &&
      (!exposure || file.exposure === exposure) &&
      (!only || file.tags.includes(only)) &&
      (!folder || file.path.startsWith(below)) &&
      (!copy || file.copy === Number(copy)) &&
      hasWords(file),
  );
}

function sorted(files, key, sign) {
  const valueOf = (file) => (key === "exposure" ? file.weight : (file[key] ?? -1));
  const keyed = files.map((file) => [valueOf(file).toLowerCase?.() ?? valueOf(file), file]);
  return keyed.sort(([a], [b]) => sign * ((a > b) - (a < b))).map(([, file]) => file);
}

function findingsOf([says, level, values, samples]) {
  const finding = ([masked, place, occurrences, isHidden]) => {
    const notes = [place, occurrences > 1 && `${number(occurrences)} times`, isHidden && "hidden"];
    const where = element("small", {}, element("bdi", {}, notes.filter(Boolean).join(", ")));
    return element("li", {}, element("bdi", { className: "mask" }, masked), " ", where);
  };
  const unshown = values - samples.length;
  const rest = unshown > 0 && element("li", {}, element("small", {}, `and ${number(unshown)} more`));
  return [
    element("h3", {}, says, " ", element("small", {}, `${counted(values, "value")}, ${level}`)),
    element("ul", { className: "findings" }, ...samples.map(finding), rest),
  ];
}

async function detailsOf(file, { root, filesInBlock }) {
  const block = await load(`details-${Math.floor(file.rank / filesInBlock)}`);
  const [remedy, reasons, gap, held, access] = block[file.rank % filesInBlock];
  const copies = file.copy && element("button", { className: "link screen" }, "Show its copies");
  if (copies) copies.onclick = () => showFiles({ copy: file.copy });
  const cell = element(
    "td",
    { colSpan: 6 },
    element("p", {}, element("bdi", {}, root + file.path)),
    remedy && element("p", {}, element("b", {}, `${remedy}. `), copies),
    gap && element("p", { className: "notice" }, gap),
    access.length > 0 && element("h3", {}, "Who can read it"),
    access.length > 0 && element("ul", {}, ...access.map((line) => element("li", {}, element("bdi", {}, line)))),
    reasons.length > 0 && element("h3", {}, "Why it has this level"),
    file.inPrivate > 0 && element("p", {}, `People in it: ${number(file.people)}, of whom ${number(file.inPrivate)} with private details.`),
    element("ul", {}, ...reasons.map((reason) => element("li", {}, reason))),
    ...held.flatMap(findingsOf),
  );
  return element("tr", { className: "details" }, cell);
}

function exposureOf({ exposure, readers, openTo }, { exposures }) {
  const name = exposure === "group" && readers !== null ? counted(readers, "reader") : exposures[exposure];
  const isNamed = openTo.length > 0 && ["group", "unknown"].includes(exposure);
  const largest = element("small", {}, element("bdi", {}, openTo[0]), openTo[1] && " and others");
  return element("td", { className: exposure }, name, isNamed && largest);
}

function fileRow(file, facts) {
  const cut = file.path.lastIndexOf(separatorIn(facts.root + file.path, facts.separator));
  const toggle = element(
    "button",
    { className: "toggle", ariaExpanded: false },
    element("bdi", {}, file.path.slice(cut + 1)),
    cut > 0 && element("small", {}, element("bdi", {}, file.path.slice(0, cut))),
    element("small", {}, [facts.types[file.type], file.kinds.join(", ")].filter(Boolean).join(" · ")),
  );
  const count = file.people !== null && element("span", {}, number(file.people));
  if (count) count.dataset.unit = file.people === 1 ? "person" : "people";
  const isPart = file.inPrivate > 0 && file.inPrivate < file.people;
  const people = element("td", { className: "people" }, count, isPart && element("small", {}, `${number(file.inPrivate)} with private details`));
  const state = !["open", "false_alarm"].includes(file.state) && element("small", { className: "line" }, capitalised(file.state));
  const row = element(
    "tr",
    { className: "file" },
    element("td", {}, toggle),
    element("td", {}, badge(file.level), " ", element("small", {}, String(file.score ?? "")), state),
    people,
    exposureOf(file, facts),
    element("td", {}, element("bdi", {}, file.owner)),
    element("td", {}, file.modified),
  );
  let details;
  toggle.onclick = async () => {
    toggle.ariaExpanded = toggle.ariaExpanded !== "true";
    const shown = await (details ??= detailsOf(file, facts));
    row.details = toggle.ariaExpanded === "true" && shown;
    row.details ? row.after(shown) : shown.remove();
  };
  return row;
}

function describeFilters(filters) {
  const words = { text: (text) => `“${text}”`, folder: (path) => `In ${path}`, copy: () => "Copies of one file" };
  const parts = FILTERS.filter((key) => filters[key]).map(
    (key) => words[key]?.(filters[key]) ?? byId("filters").elements[key]?.selectedOptions[0]?.text ?? filters[key],
  );
  byId("filtered").hidden = !parts.length;
  byId("filtered").firstElementChild.textContent = `Only: ${parts.join(" · ")}`;
}

/** Saves the rows as CSV in which, as in the command's, no cell can be taken for a formula. */
function download(files, { root }) {
  const cell = (value) => `"${[value].flat().join("; ").replace(/^(?=\s*[=+@-])/, "'").replaceAll('"', '""')}"`;
  const rows = files.map((file) => DOWNLOADED.map((key) => (key === "path" ? root + file.path : file[key])));
  const lines = [DOWNLOADED, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: "files.csv" }).click();
  URL.revokeObjectURL(href);
}

async function startFileTable(facts) {
  const files = (await load("files")).map(
    ([path, level, score, people, inPrivate, exposure, owner, modified, kinds, type, state, tags, copy, readers, weight, openTo], rank) => (
      { rank, path, level, score, people, inPrivate, exposure, owner, modified, kinds, type, state, tags, copy, readers, weight, openTo }
    ),
  );
  const setRows = paged("file", 25, (file) => fileRow(file, facts));
  const headers = [...document.querySelectorAll("[data-sort]")];
  let inOrder, chosen;

  byId("filters").onsubmit = (event) => event.preventDefault();
  bind("file", byId("filters").elements);
  follow(["sort"], (order) => {
    const [key, sign] = order.startsWith("-") ? [order.slice(1), -1] : [order, 1];
    const header = headers.find((each) => each.dataset.sort === key);
    for (const each of headers) each.parentElement.ariaSort = each !== header ? null : sign > 0 ? "ascending" : "descending";
    inOrder = header ? sorted(files, key, sign) : files;
  });
  follow(["sort", ...FILTERS], () => {
    const filters = Object.fromEntries(view);
    describeFilters(filters);
    setRows((chosen = filtered(inOrder, filters, facts)));
  });
  for (const header of headers) {
    const key = header.dataset.sort;
    // A third click gives the order of risk back.
    const orders = GREATEST_FIRST.includes(key) ? [`-${key}`, key] : [key, `-${key}`];
    header.onclick = () => change({ sort: orders[orders.indexOf(view.get("sort")) + 1], "file-page": "" });
  }
  for (const button of document.querySelectorAll("[data-show]")) {
    button.onclick = () => showFiles(JSON.parse(button.dataset.show));
  }
  byId("filtered").lastElementChild.onclick = () => showFiles({});
  byId("download").onclick = () => download(chosen, facts);
}
