// Builds elements. Every string becomes a text node, so no name from the data is read as markup.

/** `tag` may carry classes, as in "td.number". Attributes named "on..." are listeners. */
function element(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== undefined));
  return node;
}

const note = (...text) => element("p.note", {}, ...text);
const aside = (text) => element("span.aside", {}, text);
const card = (title, ...content) => element("div.card", {}, element("h3", {}, title), ...content);
const button = (text, onclick) => element("button", {type: "button", onclick}, text);

function wide(node) {
  node.classList.add("wide");
  return node;
}

const wholeNumbers = new Intl.NumberFormat("en");
const grouped = (number) => wholeNumbers.format(number);
const decimal = (number, digits = 2) => number.toFixed(digits).replace(/^-(?=[0.]+$)/, "");
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const distinct = (values) => [...new Set(values)];

/** A cell is a td or its content. Columns from `firstNumeric` on are aligned as numbers. */
function table(header, rows, firstNumeric = Infinity) {
  const kind = (column) => (column >= firstNumeric ? ".number" : "");
  const cell = (content, column) =>
    content instanceof HTMLTableCellElement ? content : element(`td${kind(column)}`, {}, content);
  const heads = header.map((text, column) => element(`th${kind(column)}`, {scope: "col"}, text));
  return element("div.scroll.short", {tabindex: 0}, element("table", {},
    element("thead", {}, element("tr", {}, heads)),
    element("tbody", {}, rows.map((row) => element("tr", {}, row.map(cell))))));
}

/** A labelled list of choices. Its `value` is the one chosen. */
function chooser(label, choices, onchange) {
  const select = element("select", {onchange, "aria-label": label},
    choices.map((choice) => element("option", {}, choice)));
  return Object.defineProperty(element("label", {}, `${label} `, select), "value",
    {get: () => select.value, set: (value) => { select.value = value; }});
}

/** Content that is built when it is first opened. */
function folded(title, build) {
  const details = element("details", {}, element("summary", {}, title));
  details.addEventListener("toggle", () => details.append(build()), {once: true});
  return details;
}

function addSection(title, ...cards) {
  const id = title.toLowerCase().replaceAll(" ", "-");
  document.querySelector("nav").append(element("a", {href: `#${id}`}, title));
  document.querySelector("main").append(
    element("section", {id}, element("h2", {}, title), element("div.cards", {}, ...cards)));
}
