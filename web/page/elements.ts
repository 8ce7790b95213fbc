function byId<T extends Element>(id: string, kind: new () => T): T {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`index.html has no ${kind.name} #${id}`);
}

export const elements = {
  camera: byId("camera", HTMLButtonElement),
  choose: byId("choose", HTMLButtonElement),
  chooser: byId("chooser", HTMLInputElement),
  copy: byId("copy", HTMLButtonElement),
  frame: byId("frame", HTMLElement),
  layer: byId("layer", HTMLElement),
  matches: byId("matches", HTMLOutputElement),
  offline: byId("offline", HTMLElement),
  outlines: byId("outlines", SVGSVGElement),
  panel: byId("text", HTMLElement),
  picture: byId("picture", HTMLElement),
  problem: byId("problem", HTMLElement),
  progress: byId("progress", HTMLProgressElement),
  rate: byId("rate", HTMLElement),
  search: byId("search", HTMLInputElement),
  status: byId("status", HTMLElement),
  welcome: byId("welcome", HTMLElement),
};
