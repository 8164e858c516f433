// The folder map. Its tiles are a picture of the table below them, which also takes the keyboard.

const COMMON = 0.1; // the share of a folder's files from which its colour is strong

/** Halves the folders by weight, and the box along its longer side, until each has its own. */
function layOut(folders, [x, y, width, height]) {
  if (folders.length < 2) return folders.map((folder) => [folder, [x, y, width, height]]);
  const weight = (some) => some.reduce((sum, folder) => sum + folder.files, 0);
  let cut = 1;
  while (cut < folders.length - 1 && weight(folders.slice(0, cut)) + folders[cut].files / 2 < weight(folders) / 2) cut++;
  const share = weight(folders.slice(0, cut)) / weight(folders);
  const [first, second] = width > height
    ? [[x, y, width * share, height], [x + width * share, y, width * (1 - share), height]]
    : [[x, y, width, height * share], [x, y + height * share, width, height * (1 - share)]];
  return [...layOut(folders.slice(0, cut), first), ...layOut(folders.slice(cut), second)];
}

function tile(folder, box, [wholeWidth, wholeHeight], open) {
  const present = ["high", "medium", "unread", "dismissed"].filter((level) => folder[level]);
  const lines = present.map((level) => `${number(folder[level])} ${level}`);
  // A few unread or dismissed files do not colour a folder.
  const level = present.find((each) => ["high", "medium"].includes(each) || folder[each] > folder.files / 2) ?? "none";
  const classes = ["tile", level, folder[level] >= COMMON * folder.files && "strong", open && "opens"];
  const made = element(
    "div",
    { className: classes.filter(Boolean).join(" "), title: [folder.name, ...lines].join("\n"), onclick: open },
    element("div", {}, element("b", {}, folder.name), ...lines.map((line) => element("span", {}, line))),
  );
  ["left", "top", "width", "height"].forEach((side, at) => {
    made.style[side] = `${(100 * box[at]) / (at % 2 ? wholeHeight : wholeWidth)}%`;
  });
  return made;
}

function folderRow(folder, open) {
  const name = element("bdi", {}, folder.name);
  const count = (key) => element("td", { className: ["open", "dismissed"].includes(key) ? "wide" : "" }, number(folder[key]));
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, open ? element("button", { className: "link", onclick: open }, name) : name),
    ...["files", "high", "medium", "open", "unread"].map(count),
    byId("dismissed") && count("dismissed"),
  );
}

/** `trail` is the folders from the root to the one that is shown. */
function drawMap(trail) {
  const here = trail.at(-1);
  const goTo = (next) => () => {
    drawMap(next);
    byId("trail").focus({ preventScroll: true });
  };
  const list = (folder) => (folder.listed && folder.path ? () => showFiles({ folder: folder.path }) : null);
  const opener = (folder) => (folder.tiles.length ? goTo([...trail, folder]) : list(folder));

  const above = trail.slice(0, -1).flatMap((folder, at) => [
    element("button", { className: "link", onclick: goTo(trail.slice(0, at + 1)) }, folder.name || "All"),
    element("span", { ariaHidden: true }, "›"),
  ]);
  byId("trail").replaceChildren(...above, element("b", {}, here.name || "All"));
  if (above.length && list(here)) {
    byId("trail").append(element("button", { className: "link screen", onclick: list(here) }, "List its files"));
  }
  const size = [byId("tiles").clientWidth / 1.6, byId("tiles").clientHeight]; // wide tiles fit words
  const placed = layOut([...here.tiles].sort((a, b) => b.files - a.files), [0, 0, ...size]);
  byId("tiles").replaceChildren(...placed.map(([folder, box]) => tile(folder, box, size, opener(folder))));
  byId("folder-rows").replaceChildren(...here.tiles.map((folder) => folderRow(folder, opener(folder))));
}
