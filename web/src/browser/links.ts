// Links as people paste them: with a bracket or a full stop behind, or in the middle of a sentence.

const PUNCTUATION = /[\p{P}\p{S}\s]/u;

/** No fixed address of the page ends in punctuation, so any that does has taken it from the text around it. */
function withoutTrailingPunctuation(part: string): string {
  let letters = [...part];
  try {
    letters = [...decodeURI(part)];
  } catch {}
  return letters.slice(0, letters.findLastIndex((letter) => !PUNCTUATION.test(letter)) + 1).join("");
}

/** The address that was meant. */
export function tidied(address: string): URL {
  const url = new URL(address);
  // A member's name may end in anything.
  const named = /^\/[rm]\/[0-9a-z-]+|^\/t\/[0-9a-z-]+(\/[a-z]+)?|^\/members\/[^/]+(\/challenge)?/i.exec(
    url.pathname,
  );
  url.pathname = named?.[0] ?? withoutTrailingPunctuation(url.pathname);
  url.search = withoutTrailingPunctuation(url.search);
  url.hash = /^#seat=[0-9a-f]+/i.exec(url.hash)?.[0] ?? url.hash;
  return url;
}

/** Where a typed code or a pasted link leads, if it is one. */
export function pathFor(typed: string): string | undefined {
  const [, screen, id] = /\/([rmt])\/([0-9a-z-]+)/i.exec(typed) ?? [];
  if (screen === "m" || screen === "t") return `/${screen}/${id}`;
  const code = (id ?? typed).replace(new RegExp(PUNCTUATION, "gu"), "");
  const seat = /#seat=[0-9a-f]+/i.exec(typed)?.[0] ?? "";
  return /^[0-9a-z]{8}$/i.test(code) ? `/r/${code.toUpperCase()}${seat}` : undefined;
}
