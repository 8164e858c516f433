// The server draws every page. This adds the keys, the dialogs, and the parts that come later.

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const STOPPED = "Drivesift does not answer. Start `drivesift review` again, and open its new link.";

// Parts that come later

const loading = new Map();

async function load(part, changes = {}, method = "GET") {
  const address = new URL(part.dataset.source, location);
  for (const [name, value] of Object.entries(changes)) address.searchParams.set(name, value);
  part.dataset.source = address;
  loading.get(part)?.abort();
  loading.set(part, new AbortController());
  const { signal } = loading.get(part);
  part.ariaBusy = true;
  try {
    const response = await fetch(address, { method, signal });
    const text = await response.text();
    if (response.ok) part.innerHTML = text;
    else complain(part, new DOMParser().parseFromString(text, "text/html").querySelector("[role=alert]")?.textContent ?? text);
  } catch {
    if (signal.aborted) return;
    complain(part, STOPPED);
  }
  part.ariaBusy = false;
}

function complain(part, textContent) {
  part.replaceChildren(Object.assign(document.createElement("p"), { className: "notice", role: "alert", textContent }));
}

function setUpContext(context, reveal) {
  // Values are shown for one view at a time: any other view starts masked again.
  function show(changes, isRevealed) {
    if (reveal.ariaPressed === "true") context.replaceChildren();
    reveal.ariaPressed = isRevealed;
    return load(context, changes, isRevealed ? "POST" : "GET");
  }
  reveal.onclick = () => show({}, reveal.ariaPressed !== "true");
  one("#only")?.addEventListener("change", ({ target }) => show({ only: target.value, page: 1 }, false));
  context.onclick = async ({ target }) => {
    if (!target.matches("[data-page], [data-patient]")) return;
    target.textContent = "Reading…";
    await show({ ...target.dataset }, false);
    context.focus();
    context.scrollIntoView();
  };
  addEventListener("pagehide", () => context.replaceChildren());
  addEventListener("pageshow", (event) => event.persisted && show({}, false));
}

// The queue

function setUpFilters(form) {
  let isPointing = false; // arrow keys change a list at each step, so they wait for Apply
  form.addEventListener("pointerdown", () => (isPointing = true));
  form.addEventListener("keydown", () => (isPointing = false));
  form.onchange = ({ target }) => isPointing && target.matches("select") && form.requestSubmit();
  form.onformdata = ({ formData }) => {
    const given = [...formData].filter(([, value]) => value);
    for (const field of form.elements) formData.delete(field.name);
    for (const [name, value] of given) {
      const several = form.elements[name].selectedOptions?.[0].dataset.values;
      for (const each of several ? JSON.parse(several) : [value]) formData.append(name, each);
    }
  };
  one("#filtering").open = matchMedia("(min-width: 56rem)").matches || !one("#cases");
}

const ticks = all("#cases [name=path]");
const rowInFocus = () => document.activeElement.closest("#cases tbody tr");

function showTicked() {
  const ticked = ticks.filter((tick) => tick.checked);
  const files = ticked.reduce((sum, tick) => sum + Number(tick.dataset.files), 0);
  const everything = one("[name=everything]");
  if (everything && ticked.length < ticks.length) everything.checked = false;
  one("#tick-all").checked = ticked.length === ticks.length;
  one("#tick-all").indeterminate = files > 0 && ticked.length < ticks.length;
  one("#ticked").textContent = everything?.checked
    ? everything.dataset.files
    : `${files.toLocaleString("en")} ${files === 1 ? "file" : "files"}`;
}

function setUpQueue(form) {
  form.onchange = ({ target }) => {
    if (target.matches("#tick-all, [name=everything]:checked")) ticks.forEach((tick) => (tick.checked = target.checked));
    showTicked();
  };
  addEventListener("pageshow", showTicked);
  // After a decision, the keys go on from the row at which it was made.
  form.addEventListener("submit", () => (sessionStorage.row = ticks.findIndex((tick) => tick.checked)));
  if (one(".done") && sessionStorage.row) focusRow(Number(sessionStorage.row));
}

function focusRow(number) {
  ticks[Math.max(0, Math.min(number, ticks.length - 1))].closest("tr").querySelector("a").focus();
}

function pressInQueue(key) {
  const tick = rowInFocus()?.querySelector("[name=path]");
  if (key === "j" || key === "k") focusRow(ticks.indexOf(tick) + (key === "j" ? 1 : -1));
  if (key === "/") one("#filtering").open = true;
  const isDecision = one(`.decide [data-key="${CSS.escape(key)}"]`);
  if (key === "x" || (isDecision && !ticks.some((each) => each.checked))) tick?.click();
}

// Dialogs and keys

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-opens]")) {
    const dialog = document.getElementById(target.dataset.opens);
    // A field of a closed dialog must not keep its form from being sent.
    const fields = dialog.querySelectorAll("[required]");
    fields.forEach((field) => (field.disabled = false));
    dialog.onclose = () => fields.forEach((field) => (field.disabled = !dialog.open));
    dialog.showModal();
  }
  if (target.matches("[data-closes]")) target.closest("dialog").close();
  if (target.matches("[data-goes-back]")) history.back();
  if (target.matches("[data-copies]")) {
    const command = target.parentElement.querySelector(".command").textContent;
    navigator.clipboard.writeText(command).then(() => (target.textContent = "Copied"));
  }
});

// A second press, while the first is on its way, would decide twice.
let isSending = false;
addEventListener("pageshow", () => (isSending = false));
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (isSending) event.preventDefault();
  isSending = true;
  event.submitter.ariaBusy = true;
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target.matches("input:not([type=checkbox]), select")) {
    const dialog = target.closest("dialog");
    if (dialog && key === "Enter") dialog.querySelector(".primary").click();
    if (target.name === "note" && (key === "Enter" || key === "Escape")) target.blur();
    return;
  }
  const isHeld = event.repeat && key !== "j" && key !== "k";
  if (isHeld || event.ctrlKey || event.metaKey || event.altKey || one("dialog[open]") || !one("#use-keys").checked) return;
  if (ticks.length) pressInQueue(key);
  const control = one(`[data-key="${CSS.escape(key)}"]`);
  if (!control?.getClientRects().length) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});

one("#use-keys").checked = localStorage.keys !== "off";
one("#use-keys").onchange = ({ target }) => (localStorage.keys = target.checked ? "on" : "off");
all("[data-key]").forEach((control) => (control.ariaKeyShortcuts = control.dataset.key));
all("[data-source]").forEach((part) => load(part));
if (one("#context")) setUpContext(one("#context"), one("#reveal"));
if (one("#filter")) setUpFilters(one("#filter"));
if (ticks.length) setUpQueue(one("#decide"));
// A screen reader tells of a change to a status, and not of one that came with the page.
setTimeout(() => one(".done span")?.replaceChildren(one(".done span").textContent), 300);
