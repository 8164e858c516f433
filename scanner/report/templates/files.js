// The file table: filters, sorting, and each file's details.

const GREATEST_FIRST = ["score", "people", "exposure"];

/** Sets the filters, and takes the reader to the table. */
function showFiles(filters) {
  setFilters(filters);
  byId("files").scrollIntoView();
  byId("files").querySelector("h2").focus({ preventScroll: true });
}

function setFilters(filters) {
  for (const field of byId("filters").elements) field.value = filters[field.name] ?? "";
  byId("filters").dispatchEvent(new Event("input"));
}

// A URL has slashes, even on Windows.
const separatorIn = (path, separator) => (path.includes("://") ? "/" : separator);

function filtered(files, { text, level, kind, owner, exposure, only, folder, copy }, { root, separator }) {
  const hasWords = searching(text, (file) => [root + file.path, file.owner, ...file.openTo, ...file.kinds].join("\n"));
  const below = (folder + separatorIn(folder ?? "", separator)).slice(root.length);
  return files.filter(
    (file) =>
      (!level || file.level === level) &&
      (!kind || file.kinds.includes(kind)) &&
      (!owner || file.owner === owner) &&
      (!exposure || file.exposure === exposure) &&
      (!only || file.tags.includes(only)) &&
      (!folder || file.path.startsWith(below)) &&
      (!copy || file.copy === Number(copy)) &&
      hasWords(file),
  );
}

function sorted(files, { key, sign }) {
  if (!key) return files;
  const valueOf = (file) => (key === "exposure" ? file.weight : file[key]);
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
    element("h3", {}, "Why it has this level"),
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
    element("small", {}, file.kinds.join(", ")),
  );
  const people = element("td", { className: "people" }, number(file.people));
  people.dataset.unit = file.people === 1 ? "person" : "people";
  const row = element(
    "tr",
    { className: "file" },
    element("td", {}, toggle),
    element("td", {}, badge(file.level), " ", element("small", {}, String(file.score))),
    people,
    exposureOf(file, facts),
    element("td", {}, element("bdi", {}, file.owner)),
    element("td", {}, file.modified),
  );
  let details;
  toggle.onclick = async () => {
    toggle.ariaExpanded = toggle.ariaExpanded !== "true";
    const shown = await (details ??= detailsOf(file, facts));
    toggle.ariaExpanded === "true" ? row.after(shown) : shown.remove();
  };
  return row;
}

function describeFilters(form) {
  const words = { text: (text) => `“${text}”`, folder: (path) => `In ${path}`, copy: () => "Copies of one file" };
  const parts = [...form.elements]
    .filter((field) => field.value)
    .map((field) => words[field.name]?.(field.value) ?? field.selectedOptions[0].text);
  byId("filtered").hidden = !parts.length;
  byId("filtered").firstElementChild.textContent = `Only: ${parts.join(" · ")}`;
}

async function startFileTable(facts) {
  const files = (await load("files")).map(
    ([path, level, score, people, exposure, owner, modified, kinds, tags, copy, readers, weight, openTo], rank) => (
      { rank, path, level, score, people, exposure, owner, modified, kinds, tags, copy, readers, weight, openTo }
    ),
  );
  const form = byId("filters");
  const setRows = paged("file", 25, (file) => fileRow(file, facts));
  const headers = [...document.querySelectorAll("[data-sort]")];
  let order = {};
  let inOrder = files;

  form.onsubmit = (event) => event.preventDefault();
  form.oninput = form.onchange = () => {
    const filters = Object.fromEntries(new FormData(form));
    const state = JSON.stringify([filters, order]);
    if (form.dataset.state === state) return; // leaving the search box must not redraw the rows
    form.dataset.state = state;
    describeFilters(form);
    setRows(filtered(inOrder, filters, facts));
  };
  for (const header of headers) {
    header.onclick = () => {
      const key = header.dataset.sort;
      const first = GREATEST_FIRST.includes(key) ? -1 : 1;
      // A third click gives the order of risk back.
      order = order.key !== key ? { key, sign: first } : order.sign === first ? { key, sign: -first } : {};
      for (const each of headers) each.parentElement.ariaSort = null;
      if (order.key) header.parentElement.ariaSort = order.sign > 0 ? "ascending" : "descending";
      inOrder = sorted(files, order);
      form.oninput();
    };
  }
  for (const button of document.querySelectorAll("[data-show]")) {
    button.onclick = () => showFiles(JSON.parse(button.dataset.show));
  }
  byId("filtered").lastElementChild.onclick = () => showFiles({});
  form.oninput();
}
