// Finding the server. Nothing inside a workspace is run until the workspace is trusted.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";
const PROGRAM = WINDOWS ? "sscs-lsp.exe" : "sscs-lsp";
const HOW_TO_INSTALL =
  'To install it, run "pipx install ." in a clone of the SSCS repository (Python 3.11 or later), ' +
  'then run "SSCS: Restart Server". If you have it already, set "sscs.path" to it.';

/** Returns the server's absolute path, or throws an error that says how to get one. */
export function locateServer(): string {
  const chosen = vscode.workspace.getConfiguration("sscs").get<string>("path");
  const found = (chosen ? meanings(chosen) : usualPlaces()).find(isExecutable);
  if (!found) {
    const fault = chosen ? '"sscs.path" names no executable.' : "sscs-lsp was not found.";
    throw new Error(`${fault} ${HOW_TO_INSTALL}`);
  }
  return found;
}

function meanings(setting: string): string[] {
  const chosen = setting.replace(/^~(?=[\\/])/, () => os.homedir());
  if (path.isAbsolute(chosen)) {
    return [chosen];
  }
  const inWorkspace = chosen.replace("${workspaceFolder}", ".");
  return [...under(trustedFolders(), inWorkspace), ...under(searchPath(), chosen)];
}

function usualPlaces(): string[] {
  const environments = trustedFolders().flatMap((folder) =>
    [".venv", "venv"].map((name) => path.join(folder, name, WINDOWS ? "Scripts" : "bin")),
  );
  const pipx = path.join(os.homedir(), ".local", "bin");
  return under([...environments, ...searchPath(), pipx], PROGRAM);
}

function trustedFolders(): string[] {
  const folders = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders : undefined;
  return (folders ?? []).map((folder) => folder.uri.fsPath);
}

function searchPath(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
}

function under(folders: string[], name: string): string[] {
  return folders.map((folder) => path.join(folder, name));
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
