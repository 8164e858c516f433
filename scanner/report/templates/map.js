// The folder map. Its tiles are a picture of the table below them, which also takes the keyboard.

const COUNTS = ["files", "listed", "high", "medium", "open", "unread", "dismissed", "risk"];
const SHADES = [["strong", 1 / 2], ["firm", 1 / 8], ["pale", 0]]; // by the risk, against the greatest beside it
const LEAST_AREA = 1 / 25;

const total = (folders) => Object.fromEntries(COUNTS.map((key) => [key, folders.reduce((sum, each) => sum + each[key], 0)]));
const percent = (share) => (share > 0 && share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`);

/** Halves the folders by weight, and the box along its longer side, until each has its own. */
function layOut(folders, [x, y, width, height]) {
  if (folders.length < 2) return folders.map((folder) => [folder, [x, y, width, height]]);
  const weight = (some) => some.reduce((sum, folder) => sum + folder.area, 0);
  let cut = 1;
  while (cut < folders.length - 1 && weight(folders.slice(0, cut)) + folders[cut].area / 2 < weight(folders) / 2) cut++;
  const share = weight(folders.slice(0, cut)) / weight(folders);
  const [first, second] = width > height
    ? [[x, y, width * share, height], [x + width * share, y, width * (1 - share), height]]
    : [[x, y, width, height * share], [x, y + height * share, width, height * (1 - share)]];
  return [...layOut(folders.slice(0, cut), first), ...layOut(folders.slice(cut), second)];
}

function shadeOf(folder, greatestRisk) {
  if (folder.risk) return SHADES.find(([, least]) => folder.risk >= least * greatestRisk)[0];
  // A few unread or dismissed files do not colour a folder.
  return ["unread", "dismissed"].find((level) => folder[level] > folder.files / 2) ?? "none";
}

function drawTiles(folders, greatestRisk, wholeRisk) {
  const [width, height] = [byId("tiles").clientWidth / 1.6, byId("tiles").clientHeight]; // wide tiles fit words
  const least = LEAST_AREA * total(folders).files;
  const sized = folders.map((folder) => ({ ...folder, area: Math.max(folder.files, least) }));
  const tiles = layOut(sized.sort((a, b) => b.area - a.area), [0, 0, width, height]).map(([folder, box]) => {
    const levels = ["high", "medium", "unread", "dismissed"].filter((level) => folder[level]);
    const lines = levels.map((level) => `${number(folder[level])} ${level}`);
    if (folder.risk) lines.unshift(`${percent(folder.risk / wholeRisk)} of risk`);
    const className = `tile ${shadeOf(folder, greatestRisk)}${folder.enter ? " opens" : ""}`;
    const tile = element(
      "div",
      { className, title: [folder.name, ...lines].join("\n"), onclick: folder.enter },
      element("div", {}, element("b", {}, folder.name), ...lines.map((line) => element("span", {}, line))),
    );
    ["left", "top", "width", "height"].forEach((side, at) => {
      tile.style[side] = `${(100 * box[at]) / (at % 2 ? height : width)}%`;
    });
    return tile;
  });
  byId("tiles").replaceChildren(...tiles);
}

function folderRow(folder, wholeRisk) {
  const name = element("bdi", {}, folder.name);
  const count = (key) => element("td", { className: ["files", "high", "unread"].includes(key) ? "" : "wide" }, number(folder[key]));
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, folder.enter ? element("button", { className: "link", onclick: folder.enter }, name) : name),
    element("td", {}, percent(folder.risk / wholeRisk || 0)),
    ...["files", "high", "medium", "open", "unread"].map(count),
    byId("dismissed") && count("dismissed"),
  );
}

function openFolder({ path }) {
  change({ in: path, "folder-page": "", "folder-text": "" });
  byId("trail").focus({ preventScroll: true });
}

/** Builds the tree from rows of a parent's number, the rest of the path, and the counts. */
function treeOf(rows, { separator }) {
  const folders = [];
  for (const [above, rest, ...counts] of rows) {
    const parent = folders[above];
    const path = (parent?.path ?? "") + rest;
    const name = parent?.path && rest[0] === separatorIn(path, separator) ? rest.slice(1) : rest;
    const folder = { parent, path, name: name || "All", children: [] };
    COUNTS.forEach((key, at) => (folder[key] = counts[at]));
    folder.enter = () => (folder.listed && !folder.children.length ? showFiles({ folder: path }) : openFolder(folder));
    parent?.children.push(folder);
    folders.push(folder);
  }
  return folders;
}

/** Gives a folder's subfolders and its own files, the greatest risk first. */
function partsOf(folder) {
  const below = total(folder.children);
  const own = Object.fromEntries(COUNTS.map((key) => [key, folder[key] - below[key]]));
  const parts = [...folder.children, { ...own, risk: own.high + own.medium && own.risk, name: "Files in no subfolder" }];
  return parts.filter((part) => part.files).sort((a, b) => b.risk - a.risk || b.listed - a.listed || b.files - a.files);
}

function drawTrail(here) {
  const link = (text, onclick, className = "link") => element("button", { className, onclick }, text);
  const steps = [element("b", {}, here.name)];
  for (let above = here.parent; above; above = above.parent) {
    steps.unshift(link(above.name, openFolder.bind(null, above)), element("span", { ariaHidden: true }, "›"));
  }
  if (here.parent && here.listed) steps.push(link("List its files", () => showFiles({ folder: here.path }), "link screen"));
  byId("trail").replaceChildren(...steps);
}

async function startMap(facts) {
  const folders = treeOf(await load("folders"), facts);
  const [root] = folders;
  const search = byId("map").querySelector("input");
  let greatestRisk;
  const setRows = paged("folder", 12, (folder) => folderRow(folder, root.risk), (shown, later, turnPage) => {
    const more = later.length ? [{ ...total(later), name: `${number(later.length)} more`, enter: turnPage }] : [];
    drawTiles([...shown, ...more], greatestRisk, root.risk);
  });
  bind("folder", [search]);
  follow(["in", search.name], (path, text) => {
    const here = folders.find((folder) => folder.path === path) ?? root;
    const parts = partsOf(here);
    greatestRisk = parts[0].risk;
    search.hidden = parts.length <= 12 && !text;
    drawTrail(here);
    setRows(parts.filter(searching(text, (folder) => folder.name)));
  });
}
