import { request } from "../online/http.ts";

/** Not a plain link, which would lack the page's header and the server's password. */
export async function download(path: string, name: string): Promise<void> {
  const answer = await request("GET", path);
  const file = await answer.blob().catch(() => Promise.reject({ code: "unreachable" }));
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
