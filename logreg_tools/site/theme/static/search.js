// Finds the sections that hold every word of the query, as the reader types.
(() => {
  const input = document.getElementById("query");
  const MOST = 30;

  function element(tag, ...children) {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  }

  // British and American spellings: regularise, analyse, tumour, labelled, centre.
  const SPELLINGS = ["[iy][sz](?=[aei])", "(?<=...)ou?r", "(?<=...)ll?", "(?<=t)(?:re|er)"];
  const VARIANTS = [(found) => `${found[0]}[sz]`, () => "ou?r", () => "ll?", () => "(?:re|er)"];
  const UNIT = new RegExp(`${SPELLINGS.map((each) => `(${each})`).join("|")}|.`, "gu");
  const squeeze = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

  // With any common ending, in either spelling, with or without hyphens.
  function stemFor(word) {
    const units = [...word.replace(/(?<=\p{L}{3})s$|(?<=\p{L}{5})(?:ed|ing)$/u, "").matchAll(UNIT)].map(([unit, ...groups]) =>
      unit === "-" ? "[\\s_–-]?" : (VARIANTS[groups.findIndex(Boolean)]?.(unit) ?? unit),
    );
    return units.join("-?");
  }

  const patternFor = (word) => `(?<![\\p{L}\\p{N}])${stemFor(word)}`;

  // The glossary's entry that the whole query names. A term outranks another entry's synonym.
  function findEntry(query) {
    const name = new RegExp(`^${stemFor(squeeze(query))}(?:e|e?s|.?ed|.?ing)?$`, "u");
    const find = (key) => window.searchIndex.glossary.find((entry) => entry[key].some((each) => name.test(squeeze(each))));
    return find("terms") ?? find("synonyms");
  }

  function excerpt(text, phrase, anyWord) {
    const at = text.search(phrase) >= 0 ? text.search(phrase) : text.search(anyWord);
    const start = at > 70 ? text.indexOf(" ", at - 70) + 1 : 0;
    const end = text.indexOf(" ", start + 200);
    const shown = `${start ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
    const pieces = shown.split(new RegExp(`((?:${anyWord.source})\\p{L}*)`, "iu"));
    return element("p", ...pieces.map((piece, i) => (i % 2 ? element("mark", piece) : piece)));
  }

  function search() {
    const query = input.value.slice(0, 200).toLowerCase();
    const patterns = (query.match(/[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*/gu) ?? []).slice(0, 12).map(patternFor);
    const entry = findEntry(query);
    const words = patterns.map((pattern) => new RegExp(pattern, "giu"));
    const phrase = new RegExp(patterns.join("\\p{L}*[\\s_-]+"), "giu");
    const anyWord = new RegExp(patterns.join("|"), "iu");
    const count = (text, pattern) => text.match(pattern)?.length ?? 0;
    const teaches = (section) => section.url === entry?.url;
    const score = ({ heading, terms, text, weight }) =>
      weight * [phrase, ...words].reduce((sum, w) =>
        sum + 4 * count(heading, w) + 3 * Math.sign(count(terms.join(), w)) + Math.log1p(count(text, w)), 0);
    const hasEveryWord = ({ heading, text, code }) => words.every((w) => count(`${heading} ${text} ${code}`, w));

    const hits = window.searchIndex.sections
      .filter((section) => words.length && (teaches(section) || (section.text && hasEveryWord(section))))
      .map((section) => [teaches(section) ? Infinity : score(section), section])
      .sort((a, b) => b[0] - a[0]);

    const items = hits.slice(0, MOST).map(([, section]) => {
      const { url, title, heading, text, code } = section;
      const link = element("a", heading);
      link.href = url;
      const shown = teaches(section) ? `${entry.terms.join(", ")}: ${entry.definition}` : text + code;
      return element("li", link, element("small", title === heading ? "" : title), excerpt(shown, phrase, anyWord));
    });
    document.getElementById("results").replaceChildren(...items);
    document.getElementById("found").textContent = words.length ? summary(hits.length) : "";
  }

  function summary(count) {
    if (count === 0) return "No section has all of those words.";
    if (count > MOST) return `The best ${MOST} of ${count} sections`;
    return count === 1 ? "1 section" : `${count} sections`;
  }

  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
    search();
  });
  input.focus();
  search();
})();
