/** A picture or a model that cannot be used. Its message names the cause. */
export class InputError extends Error {
  override name = "InputError";
}

/** Turns any failure of `work` into an `InputError` that says what was being done. */
export async function blame<T>(subject: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw new InputError(`${subject}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
}
