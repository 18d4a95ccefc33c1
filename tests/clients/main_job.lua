-- Adds comments to the sample blog through code actions. With the argument "generate" it runs no CFML.
local user = dofile(vim.fs.dirname(arg[0]) .. '/neovim.lua')

local function wait_for_buffer(name)
  user.wait(name .. ' to be shown', function() return vim.fn.expand('%:t') == name end)
end

user.visit('app/controllers/Posts.cfc', 'model("Comment")')
user.expect(user.act('Generate model Comment'), 'Created 2 files')
wait_for_buffer('Comment.cfc')

user.visit('app/models/Comment.cfc', 'component')
user.expect(user.act('Generate spec for Comment'), 'Created')
wait_for_buffer('CommentSpec.cfc')

if arg[1] == 'all' then
  user.visit(vim.fn.glob('app/migrator/migrations/*_create_comments_table.cfc'), 'up()')
  user.expect(user.act('Migrate to latest'), '2 migrations')

  local spec = 'tests/specs/models/CommentSpec.cfc'
  user.visit(spec, 'it(')
  local row, column = vim.fn.line('.') - 1, vim.fn.col('.') - 1
  vim.api.nvim_buf_set_text(0, row, column, row, column + 3, vim.split(vim.env.COUNTING_CASE, '\n'))
  vim.cmd.write()
  user.visit(spec, 'commentCount')
  user.expect(user.act('Run case "belongs to a post with many"'), '1 failed')
  user.wait('the failure', function() return #vim.diagnostic.get(0, { lnum = vim.fn.line('.') - 1 }) == 1 end)
  user.expect(vim.diagnostic.get(0)[1].message, 'Expected %[3%]')

  vim.cmd('substitute/toBe(3)/toBe(2)/ | write')
  user.visit('app/models/Comment.cfc', 'component')
  user.expect(user.act('Run spec CommentSpec.cfc'), '^%d+ passed')
  user.visit(spec, 'commentCount')
  assert(#vim.diagnostic.get(0) == 0, 'the failure is still shown')
end
user.quit()
