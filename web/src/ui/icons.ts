// Icons, as strokes on a grid of 24.
import { svg } from "../dom.js";

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";

const ICONS = {
  ok: `${RING}M8 12.5l2.7 2.7L16 9.5`,
  error: `${RING}M9 9l6 6M15 9l-6 6`,
  warning: "M12 4L2.8 20h18.4zM12 10v4.5M12 17.3v.1",
  note: `${RING}M12 11v5.5M12 7.7v.1`,
  unsorted: "M8 4v16M4 16l4 4l4-4M16 20V4M12 8l4-4l4 4",
  unreadable: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.7v.1`,
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 19.5h14",
  copy: "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
  shield: "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5c-4.5-1.5-7.5-5-7.5-9.5V6z",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  close: "M6 6l12 12M18 6L6 18",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13M15.5 15.5L20 20",
  swap: "M4 8h16M16 4l4 4l-4 4M20 16H4M8 12l-4 4l4 4",
};

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGSVGElement {
  return svg(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}
