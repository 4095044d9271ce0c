// The interface's words and numbers in one language. The server makes texts.js from languages/.
import texts from "./texts.js";

export const LANGUAGES = Object.keys(texts);

export function wordsIn(tag) {
  const language = LANGUAGES.find((code) => code === tag.split("-")[0]) ?? "en";
  const number = (value, options) => new Intl.NumberFormat(language, options).format(value);
  const shown = (value) => (typeof value === "number" ? number(value) : value);
  const say = (key, values = {}) => {
    const [section, name] = key.split(".");
    const text = texts[language][section][name] ?? name;
    return text.replace(/\{(\w+)\}/g, (_, slot) => shown(values[slot]));
  };
  return { language, number, say };
}
