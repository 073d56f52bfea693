import * as vscode from "vscode";
import manifest from "../package.json";

const EXTENSION_ONLY = ["path", "trace.server"];

/** Gives null for what the user has not set: a default must not override a project's setting. */
export function serverOptions(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("sscs");
  const options: Record<string, unknown> = { trusted: vscode.workspace.isTrusted };
  for (const name of Object.keys(manifest.contributes.configuration.properties)) {
    const key = name.slice("sscs.".length);
    const levels = configuration.inspect(key);
    const isSet = (levels?.workspaceValue ?? levels?.globalValue) !== undefined;
    if (!EXTENSION_ONLY.includes(key)) {
      options[key] = isSet ? configuration.get(key) : null;
    }
  }
  return options;
}
