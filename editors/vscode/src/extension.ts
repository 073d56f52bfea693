import * as os from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import manifest from "../package.json";
import { locateServer } from "./locate";
import { serverOptions } from "./settings";
import { StatusItem } from "./status";

const DOCUMENTS = manifest.activationEvents.flatMap((event) =>
  ["file", "untitled"].map((scheme) => ({ scheme, language: event.slice("onLanguage:".length) })),
);

// Each editing command runs the server's code action of this kind.
const ACTIONS = {
  "sscs.generate": "refactor.rewrite.sscs.generate",
  "sscs.update": "refactor.rewrite.sscs.update",
  "sscs.generateAll": "source.sscs.generateAll",
};

let client: LanguageClient | undefined;
let log: vscode.LogOutputChannel;
let status: StatusItem;
let restarts = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  log = vscode.window.createOutputChannel("SSCS", { log: true });
  status = new StatusItem();
  context.subscriptions.push(
    log,
    status,
    ...Object.entries(ACTIONS).map(([command, kind]) =>
      vscode.commands.registerCommand(command, () =>
        vscode.commands.executeCommand("editor.action.codeAction", { kind, apply: "first" }),
      ),
    ),
    vscode.commands.registerCommand("sscs.restart", restart),
    vscode.commands.registerCommand("sscs.showLog", () => log.show()),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.workspace.onDidOpenTextDocument(refresh), // also fires when the language changes
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(reconfigure),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  await stopping?.dispose().catch((error: Error) => log.warn(error.message));
}

function restart(): Promise<void> {
  restarts = restarts.then(deactivate).then(start).catch(complain).then(refresh);
  return restarts;
}

async function start(): Promise<void> {
  const command = locateServer();
  log.info(`Starting ${command}`);
  client = new LanguageClient(
    "sscs",
    "SSCS",
    { command, args: ["--stdio"], options: { cwd: os.homedir() } },
    {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      initializationOptions: serverOptions,
      middleware: {
        workspace: { configuration: (params) => params.items.map(serverOptions) },
      },
    },
  );
  client.onDidChangeState(refresh);
  await client.start();
}

async function reconfigure(change: vscode.ConfigurationChangeEvent): Promise<void> {
  if (change.affectsConfiguration("sscs.path")) {
    await restart();
  } else if (change.affectsConfiguration("sscs") && client?.isRunning()) {
    // Sent ahead of the status request, which then names the new model.
    const settings = { sscs: serverOptions() };
    await client.sendNotification("workspace/didChangeConfiguration", { settings });
    refresh();
  }
}

function refresh(): void {
  const document = vscode.window.activeTextEditor?.document;
  const supported = !!document && vscode.languages.match(DOCUMENTS, document) > 0;
  void vscode.commands.executeCommand("setContext", "sscs.supported", supported);
  void status.update(client, supported ? document.uri : undefined);
}

function complain(error: Error): void {
  log.error(error.message);
  void vscode.window.showErrorMessage(`SSCS: ${error.message}`, "Open Settings").then((choice) => {
    if (choice) {
      void vscode.commands.executeCommand("workbench.action.openSettings", "sscs.path");
    }
  });
}
