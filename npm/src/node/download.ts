import { type Download, REPLY_HEADERS, type Reply } from "../engine/remote.js";

/** Gives the reply to a GET, or why there is none. It stops at once if the server sends more than `most` bytes. */
export async function download({ url, headers }: Download, most: number): Promise<Reply | string> {
  try {
    const response = await fetch(url, { headers });
    const reply = { status: response.status, headers: REPLY_HEADERS.map((name) => response.headers.get(name)) };
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const part of response.body ?? []) {
      size += part.length;
      if (size > most) return { ...reply, body: new Uint8Array() };
      parts.push(part);
    }
    return { ...reply, body: new Uint8Array(Buffer.concat(parts)) };
  } catch (error) {
    return ((error as Error).cause as Error | undefined)?.message || (error as Error).message;
  }
}
