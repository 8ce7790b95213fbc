/** What tools/build-page.ts knows of the files that it wrote. Paths are from the page's folder. */
declare const BUILD: {
  version: string;
  /** The small files, which the service worker keeps. */
  shell: string[];
  /** The bytes of the large ones, which the reading worker keeps as it downloads them. */
  sizes: Record<string, number>;
};
