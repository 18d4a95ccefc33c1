-- For Neovim 0.11 or later. Add it to init.lua, or save it as plugin/wheels.lua in your configuration folder.
vim.filetype.add({ extension = { cfml = 'cf' } })
vim.lsp.config('wheels', {
  cmd = { 'wheels-lsp', 'lsp' },
  filetypes = { 'cf', 'cfml' },
  root_markers = { 'wheels-lsp.toml', 'box.json', 'lucee.json', '.git' },
})
vim.lsp.enable('wheels')
