// The Worker, in which all reading, checking and laying out is done.
import type { Reply, Request } from "../protocol.js";
import { failureOf } from "./files.js";
import { Library } from "./library.js";
import { Service } from "./service.js";

let service: Service;

function reply(message: Reply): void {
  self.postMessage(message);
}

self.onmessage = ({ data }: MessageEvent<Request>) => {
  if ("module" in data) {
    service = new Service(new Library(data.module, data.entries, (progress) => reply({ progress })));
    return;
  }
  try {
    reply({ id: data.id, result: Reflect.apply(Reflect.get(service, data.method), service, data.args) });
  } catch (error) {
    reply({ id: data.id, failure: failureOf(error) });
  }
};
