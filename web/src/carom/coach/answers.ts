// Showing what the worker says, for as long as it is wanted.

import { useLayoutEffect, useState } from "preact/hooks";

/** `retry` is there only once the asking has failed. */
type Asked<T> = { answer?: T; retry?(): void };

/** The latest of a series of answers, or none yet. The series is dropped when the component goes or `keys` change. */
export function useAnswers<T>(answers: () => AsyncIterable<T>, given: unknown[] = []): Asked<T> {
  const [latest, setLatest] = useState<{ keys: unknown[] } & Asked<T>>();
  const [retries, setRetries] = useState(0);
  const keys = [...given, retries];
  useLayoutEffect(() => {
    let isWanted = true;
    const follow = async (): Promise<void> => {
      for await (const answer of answers()) {
        if (!isWanted) return;
        setLatest({ keys, answer });
      }
    };
    follow().catch((error) => {
      if (isWanted) setLatest({ keys, retry: () => setRetries(retries + 1) });
      reportError(error);
    });
    return () => {
      isWanted = false;
    };
  }, keys);
  return latest?.keys.every((key, index) => key === keys[index]) ? latest : {};
}

export function useAnswer<T>(answer: () => Promise<T>, keys: unknown[] = []): Asked<T> {
  return useAnswers(async function* () {
    yield await answer();
  }, keys);
}
