import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";

interface Status {
  model: string;
  bundle: string;
  backend: string;
}

/** The status bar's item: the active file's model and back end, or what is wrong. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Right);
  private turn = 0;

  constructor() {
    this.item.name = "SSCS";
    this.item.command = "sscs.showLog";
    this.item.text = "$(loading~spin) SSCS";
  }

  /** Shows the state for a document, or hides when there is no supported one. */
  async update(client: LanguageClient | undefined, uri: vscode.Uri | undefined): Promise<void> {
    const turn = ++this.turn;
    if (!uri) {
      this.item.hide();
      return;
    }
    this.item.show();
    const [text, tooltip] = await describe(client, uri);
    if (turn === this.turn) {
      this.item.text = text;
      this.item.tooltip = tooltip;
    }
  }

  dispose(): void {
    this.item.dispose();
  }
}

async function describe(client: LanguageClient | undefined, uri: vscode.Uri): Promise<string[]> {
  if (!client || client.state === State.Stopped) {
    return ["$(warning) SSCS", "The server is not running. Click for the log."];
  }
  try {
    const params = { uri: client.code2ProtocolConverter.asUri(uri) };
    const status = await client.sendRequest<Status>("sscs/status", params);
    return [`SSCS: ${status.model}, ${status.backend}`, `Model: ${status.bundle}`];
  } catch (error) {
    return ["$(warning) SSCS", (error as Error).message];
  }
}
