/** It holds the page's address, since one host may have several copies of the page. */
export const cacheName = (root: URL, version = BUILD.version) => `cfts-jax ${root.href} ${version}`;
