const byId = id => document.getElementById(id);

/** Strings among the children become text nodes, so a user's name is never read as markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const span = (className, text) => make("span", { className, title: text }, text);
const dot = colour => make("span", { className: "dot", style: `background: ${colour}` });
const button = (text, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, text);
const option = (value, text = value) => make("option", { value }, text);

const NUMBERS = [0, 1, 2].map(digits => new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }));
const number = (value, digits = 0) => NUMBERS[digits].format(value);
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const some = (names, most = 12) => names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

const LENGTH_UNITS = { m: 1, cm: 0.01, mm: 0.001, ft: 0.3048, in: 0.0254 };

/** Lengths, sizes of single things and areas as text, from metres. */
function formatFor(imperial) {
  const unit = imperial ? "ft" : "m", metres = LENGTH_UNITS[unit];
  const feetAndInches = value => {
    const inches = Math.round(2 * value / LENGTH_UNITS.in) / 2;
    return `${Math.floor(inches / 12)}'-${inches % 12}"`;
  };
  return {
    unit, metres,
    length: value => `${number(value / metres, 1)} ${unit}`,
    size: imperial ? feetAndInches : value => `${number(value, 2)} m`,
    thickness: value => imperial ? `${Math.round(4 * value / LENGTH_UNITS.in) / 4} in` : `${Math.round(1000 * value)} mm`,
    area: value => `${number(value / metres ** 2, imperial ? 0 : 1)} ${unit}²`,
  };
}
