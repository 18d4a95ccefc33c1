-- Completes, reads, follows and renames names in the sample blog.
local user = dofile(vim.fs.dirname(arg[0]) .. '/neovim.lua')

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  return assert(client:request_sync(method, vim.lsp.util.make_position_params(0, client.offset_encoding), 240000)).result
end

local function wait_for_file(ending)
  user.wait(ending .. ' to be shown', function() return vim.endswith(vim.fn.expand('%:p'), ending) end)
end

-- The quote, the call, the hash and the attribute are all open, and the text is not saved.
user.visit('app/views/posts/show.cfm', '<h1>')
vim.wo.virtualedit = 'onemore'
vim.fn.append('.', [[<a title="é😀" href="#URLFor(action='index', key=model('Post').findOne(order='crea]])
vim.cmd.normal('j$l')
local item = vim.iter(ask('textDocument/completion')):find(function(own) return own.label == 'createdAt' end)
vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), 'utf-16')
vim.fn.setline('.', vim.fn.getline('.') .. [[').id)#">Latest</a>]])

user.visit('app/views/posts/show.cfm', "createdAt'")
vim.lsp.buf.hover()
user.wait('the hover', function() return vim.b.lsp_floating_preview end)
user.expect(vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1)[1], 'Post.createdAt.*datetime')
user.expect(ask('textDocument/signatureHelp').signatures[1].label, '^findOne%(')
vim.lsp.buf.definition()
wait_for_file('_create_posts_table.cfc')
user.expect(vim.fn.getline('.'), 'timestamps')

user.visit('app/views/posts/show.cfm', 'Post\'')
vim.lsp.buf.references({ includeDeclaration = false })
user.wait('the references', function() return #vim.fn.getqflist() > 0 end)
local files = vim.tbl_map(function(own) return vim.fs.basename(vim.fn.bufname(own.bufnr)) end, vim.fn.getqflist())
user.expect(table.concat(files, ' '), '^Posts.cfc Posts.cfc show.cfm PostSpec.cfc')
vim.cmd.cclose()

user.visit('config/routes.cfm', 'index", method')
vim.lsp.buf.rename('welcome')
user.wait('the moved view', function() return vim.uv.fs_stat('app/views/main/welcome.cfm') end)
vim.cmd('silent wall')

user.visit('app/models/Post.cfc', 'title')
vim.lsp.buf.rename('heading')
user.wait('the migration', function() return vim.fn.glob('app/migrator/migrations/*Heading*') ~= '' end)
vim.cmd('silent wall')

user.visit('app/controllers/Main.cfc', 'welcome')
user.choose('Go to view welcome.cfm')
wait_for_file('main/welcome.cfm')
user.quit()
