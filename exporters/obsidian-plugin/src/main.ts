// A door to graphify from Obsidian. All ranking and reading is done by the command.

import { FileSystemAdapter, Plugin } from "obsidian";
import { addCommands, showPane } from "./commands";
import { Graphify } from "./graphify";
import { ICON, Pane, PANE } from "./pane";

export default class GraphifyPlugin extends Plugin {
  override onload(): void {
    const { adapter } = this.app.vault;
    if (!(adapter instanceof FileSystemAdapter)) return; // on a phone, where the manifest keeps it from loading
    const graphify = new Graphify(adapter.getBasePath());
    this.register(() => graphify.unload());

    this.registerView(PANE, (leaf) => new Pane(leaf, graphify));
    this.registerHoverLinkSource(PANE, { display: "Graphify", defaultMod: false });
    this.addRibbonIcon(ICON, "Show related notes", () => showPane(this.app));
    addCommands(this, graphify);
  }

  override onUserEnable(): void {
    void showPane(this.app);
  }
}
