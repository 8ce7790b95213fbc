// Pictures that are chosen, dropped or pasted.

import { checkSize } from "../src/pictures.ts";

/** Loading reads only the size, so a huge picture is refused before its pixels take any memory. */
export async function imageOf(file: File): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { alt: file.name, draggable: false, src: URL.createObjectURL(file) });
  try {
    await new Promise((resolve, reject) => {
      image.onload = resolve;
      image.onerror = () => reject(new Error("it is not a picture that this browser can open"));
    });
    checkSize(image.naturalWidth, image.naturalHeight);
    return image;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

export function listenForFiles(chooser: HTMLInputElement, onFile: (file: File) => void): void {
  const take = (event: Event, files?: FileList | null) => {
    if (!files?.length) return;
    event.preventDefault();
    onFile(files[0]);
  };
  chooser.addEventListener("change", (event) => {
    take(event, chooser.files);
    chooser.value = ""; // so that the same file can be chosen again
  });
  document.addEventListener("paste", (event) => take(event, event.clipboardData?.files));
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => take(event, event.dataTransfer?.files));
}
