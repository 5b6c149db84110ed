const LONGEST_LABEL = 26;

/** A long name loses its middle: survey columns tend to differ at the end. */
export function nodeLabel(name: string, longest = LONGEST_LABEL): string {
  const letters = [...oneLine(name)];
  if (letters.length <= longest) return letters.join("");
  const end = Math.round(longest * 0.35);
  return `${letters.slice(0, longest - end - 1).join("")}…${letters.slice(-end).join("")}`;
}

/** Shortened names, of which no two look alike: those that would show the words that differ. */
export function distinctLabels(names: readonly string[], longest = LONGEST_LABEL): string[] {
  const alike = Map.groupBy(names, (name) => nodeLabel(name, longest));
  const labels = names.map((name) => {
    const label = nodeLabel(name, longest);
    const group = alike.get(label) ?? [];
    return group.length > 1 ? nodeLabel(ownWords(name, group), longest) : label;
  });
  const places = Map.groupBy(labels.keys(), (place) => labels[place]);
  return labels.map((label, place) => {
    const same = places.get(label) ?? [];
    return same.length > 1 ? `${label} (${same.indexOf(place) + 1})` : label;
  });
}

function ownWords(name: string, group: readonly string[]): string {
  const words = oneLine(name).split(" ");
  const others = group.map((other) => oneLine(other).split(" "));
  const differs = (place: number): boolean =>
    others.some((other) => other.at(place) !== words.at(place));
  const first = words.findIndex((_, place) => differs(place));
  const last = words.findLastIndex((_, place) => differs(place - words.length));
  if (first < 0 || last < first) return name;
  const [before, after] = [first > 0 ? "…" : "", last < words.length - 1 ? "…" : ""];
  return before + words.slice(first, last + 1).join(" ") + after;
}

/** Lines of about equal length, broken at spaces, or else after a hyphen, underscore or dot. */
export function wrap(label: string, longest = LONGEST_LABEL): string[] {
  const aim = label.length / Math.ceil(label.length / longest);
  const piece = new RegExp(`.{1,${longest}}`, "gu");
  const lines: string[] = [];
  for (const word of label.match(/\S+/g) ?? []) {
    const parts = word.length > longest ? word.split(/(?<=[-_./])/) : [word];
    for (const [place, part] of parts.flatMap((part) => part.match(piece) ?? []).entries()) {
      const last = lines.at(-1);
      const joined = place === 0 ? `${last} ${part}` : last + part;
      if (last && last.length < aim && joined.length <= longest) lines.splice(-1, 1, joined);
      else lines.push(part);
    }
  }
  return lines.length > 0 ? lines : [""];
}

/** XML has no way to write most control characters, so they become spaces too. */
export function oneLine(name: string): string {
  return name.replace(/[\s\p{Cc}]+/gu, " ");
}
