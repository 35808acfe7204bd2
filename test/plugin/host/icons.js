// The last set of icons that Obsidian is documented to hold. An unknown name throws here.
import icons from "lucide-static/icon-nodes.json";

export function setIcon(parent, name) {
  parent.empty();
  const svg = parent.createSvg("svg", { cls: "svg-icon", attr: { viewBox: "0 0 24 24" } });
  for (const [tag, attr] of icons[name.replace(/^lucide-/, "")]) svg.createSvg(tag, { attr });
}

export const setTooltip = (el, text) => el.setAttribute("aria-label", text);
