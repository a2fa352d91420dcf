// Converts an ONNX model: to another opset, to fixed sizes, or with its weights moved in or out.
import { type Child, h } from "../dom.js";
import { splitName } from "../paths.js";
import type { Input } from "../protocol.js";
import type { Conversion } from "../worker/service.js";
import { present } from "./banner.js";
import type { Context } from "./context.js";
import { showDialog } from "./overlays.js";
import { button, name } from "./parts.js";
import { deliver, outcome, saverOf } from "./repair.js";
import { download } from "./saving.js";
import { dimsOf, shapeHint } from "./shape-bar.js";
import { titleOfTool } from "./target-menu.js";

const STORAGES = { kept: "Where they are", embedded: "In the model's own file", split: "In one side file" };

export async function downloadConverted(context: Context, input: Input, opset: number | undefined): Promise<void> {
  deliver(input, "The converted model", await context.client.call("convert", input, { opset }));
}

async function converted({ client }: Context, input: Input, choices: Conversion): Promise<Child> {
  const made = await client.call("convert", input, choices);
  const { embedData, externalData = "" } = choices;
  const [save, { data }] = [saverOf(input, made), made];
  return [
    outcome(input, made, !embedData && !externalData && input.sideFiles.length > 0),
    save && data && h("p", { class: "help" }, "Keep both files in one folder, and the side file under its name."),
    save &&
      h(
        "div",
        { class: "actions" },
        button("Download converted model", save, "download", "primary"),
        data && button("Download side file", () => download(data, externalData), "download", "primary"),
      ),
  ];
}

const field = (label: Child, control: HTMLElement) => h("label", { class: "field" }, h("span", {}, label), control);
const wholeNumber = (placeholder: string) => h("input", { type: "number", min: 0, placeholder });

/** The boxes that were filled in, by their names. */
function filled<Value>(boxes: Map<string, HTMLInputElement>, parse: (text: string) => Value): Record<string, Value> {
  const texts = [...boxes].map(([key, box]) => [key, box.value.trim()]);
  return Object.fromEntries(texts.filter(([, text]) => text).map(([key, text]) => [key, parse(text)]));
}

export function offerConversion(context: Context, input: Input): void {
  const opset = wholeNumber("unchanged");
  const dims = new Map(dimsOf(input.feeds).map((dim) => [dim, wholeNumber("free")]));
  const shapes = new Map(
    input.feeds.map((feed) => [feed.name, h("input", { placeholder: shapeHint(feed), spellcheck: "false" })]),
  );
  const storage = h(
    "select",
    {},
    Object.entries(STORAGES).map(([value, label]) => h("option", { value }, label)),
  );
  const result = h("div", { class: "preview", "aria-live": "polite" });
  const convert = (event: Event) => {
    event.preventDefault();
    const choices = {
      opset: opset.value ? opset.valueAsNumber : undefined,
      dims: filled(dims, Number),
      inputs: filled(shapes, String),
      embedData: storage.value === "embedded",
      externalData: storage.value === "split" ? `${splitName(input.path)[0]}.converted.onnx.data` : undefined,
    };
    present(result, () => converted(context, input, choices));
  };
  const fields = (boxes: Map<string, HTMLElement>) => [...boxes].map(([key, box]) => field(name(key), box));
  const tool = titleOfTool(input.options);
  showDialog(
    "Convert",
    h(
      "p",
      {},
      "The new model computes the same, but for any rounding that is listed, or none is made.",
      tool && ` It will be one that ${tool} takes.`,
    ),
    h(
      "form",
      // A result is only ever that of the choices above it.
      { class: "conversion", onsubmit: convert, oninput: () => present(result, async () => undefined) },
      field("Opset", opset),
      field("Weights", storage),
      dims.size > 0 && h("fieldset", {}, h("legend", {}, "Fix a dimension, in every input"), fields(dims)),
      shapes.size > 0 &&
        h(
          "details",
          {},
          h("summary", {}, "Declare an input's shape: a number fixes a size, a name frees it"),
          fields(shapes),
        ),
      h("div", { class: "actions" }, h("button", { type: "submit", class: "button" }, "Convert")),
    ),
    result,
  );
}
