vim.lsp.config("sscs", {
  cmd = { "sscs-lsp", "--stdio" },
  filetypes = { "python", "java", "javascript", "javascriptreact", "typescript", "typescriptreact", "go" },
  root_markers = { "sscs.toml", ".git", "pyproject.toml", "package.json", "go.mod", "pom.xml" },
})
vim.lsp.enable("sscs")
