import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const LICENSES = 'licenses.txt';

/** Its files of notices, and the licence in its README if it has no file for that. */
function noticesOfPackage(folder) {
  const names = readdirSync(folder);
  const textsOf = (pattern) =>
    names.filter((name) => pattern.test(name)).map((name) => readFileSync(join(folder, name), 'utf8'));
  const readmes = names.some((name) => /^licen[cs]e/i.test(name)) ? [] : textsOf(/^readme/i);
  return [
    ...textsOf(/notice|third.party/i),
    ...readmes.flatMap((text) => /^#+ *licen[cs]e\s([^]*)/im.exec(text)?.[1] ?? []),
  ];
}

/** Vite lists one licence file for each package, and the comments that credit copied code are stripped. */
export const otherNotices = {
  name: 'other-notices',
  writeBundle({ dir }, bundle) {
    const notices = new Map();
    for (const file of Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds)) {
      const [folder, name] = /^[^\0]*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(file) ?? [];
      if (!folder) continue;
      if (!notices.has(name)) notices.set(name, new Set(noticesOfPackage(folder)));
      for (const [comment] of readFileSync(file, 'utf8').matchAll(/^[ \t]*\/\*![^]*?\*\//gm))
        if (/\w/.test(comment)) notices.get(name).add(comment);
    }
    const sections = [...notices]
      .filter(([, texts]) => texts.size > 0)
      .map(([name, texts]) =>
        [`\n## Notices in ${name}`, ...[...texts].map((text) => text.trim())].join('\n\n'),
      );
    appendFileSync(join(dir, LICENSES), `${sections.toSorted().join('\n')}\n`);
  },
};
