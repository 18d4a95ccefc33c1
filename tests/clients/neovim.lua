-- Starts the server named by $SERVER in Neovim, and acts as a user at the keyboard does.
local M = {}

vim.lsp.config('wheels', { cmd = { vim.env.SERVER, 'lsp' }, filetypes = { 'cf' }, root_markers = { 'app' } })
vim.lsp.enable('wheels')

local messages = {}
vim.lsp.handlers['window/showMessage'] = function(_, message)
  table.insert(messages, message.message)
end

function M.wait(what, happened)
  assert(vim.wait(240000, happened, 20), 'gave up waiting for ' .. what)
end

-- Opens a file and puts the cursor on the first match of `text`.
function M.visit(path, text)
  vim.cmd.drop(vim.fn.fnameescape(path))
  M.wait('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. text, 'c') > 0, path .. ' lacks ' .. text)
end

-- Picks a code action from the menu.
function M.choose(title)
  messages = {}
  vim.ui.select = function(items, _, choose)
    local titles = vim.tbl_map(function(item) return item.action.title end, items)
    local position = vim.fn.index(titles, title) + 1
    if position > 0 then choose(items[position]) else messages = { 'not among ' .. vim.inspect(titles) } end
  end
  vim.lsp.buf.code_action()
end

-- Picks a code action, and returns the message that ends it.
function M.act(title)
  M.choose(title)
  M.wait(title, function() return #messages > 0 end)
  return messages[1]
end

function M.expect(text, pattern)
  assert(text:find(pattern), ('%q does not match %q'):format(text, pattern))
end

function M.quit()
  vim.lsp.enable('wheels', false)
  M.wait('the server to exit', function() return #vim.lsp.get_clients() == 0 end)
end

return M
