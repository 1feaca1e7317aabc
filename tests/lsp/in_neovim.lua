-- Uses the server as a person would, by keys and by Neovim's own commands, and prints what it saw.
local seen = {}

local function wait(what, holds)
  assert(vim.wait(120000, holds, 10), "waited in vain for " .. what)
end

local function line()
  return vim.api.nvim_get_current_line()
end

local function put_cursor_on(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, text)
end

local function marks()
  return vim.tbl_map(function(one)
    return { one.code, vim.api.nvim_buf_get_text(0, one.lnum, one.col, one.end_lnum, one.end_col, {})[1] }
  end, vim.diagnostic.get(0))
end

local function steps()
  vim.cmd.edit("東京 notes.md")
  wait("findings", function() return #marks() > 0 end)
  seen.marks = marks()

  put_cursor_on("Lovlace")
  vim.lsp.buf.code_action({ apply = true })
  wait("the fix", function() return #marks() == 0 end)
  seen.fixed = line()

  vim.lsp.buf.hover()
  wait("the hover", function() return vim.b.lsp_floating_preview end)
  seen.hover = vim.api.nvim_buf_get_lines(vim.fn.winbufnr(vim.b.lsp_floating_preview), 0, -1, false)

  -- The menu comes only once this script has given the keyboard back.
  local thread = coroutine.running()
  local function keys(typed, holds)
    vim.api.nvim_input(typed)
    while not holds() do
      vim.defer_fn(function() assert(coroutine.resume(thread)) end, 10)
      coroutine.yield()
    end
  end
  vim.o.completeopt = "menuone,noinsert"
  keys("ggoauthor: [[Som<C-x><C-o>", function() return vim.fn.pumvisible() == 1 end)
  keys("<C-y><Esc>", function() return vim.fn.mode() == "n" end)
  seen.completed = line()

  put_cursor_on("Lovelace")
  vim.lsp.buf.rename("Ada King")
  wait("the rename", function() return line():find("Ada King") and vim.uv.fs_stat("people/Ada King.md") end)
  vim.cmd("silent wall")
  vim.api.nvim_buf_set_lines(0, -1, -1, false, { "[[Ada Lovelace]]" })
  wait("the old name to be dead", function() return #marks() == 1 and marks()[1][2] == "Ada Lovelace" end)
  put_cursor_on("Ada King")
  vim.lsp.buf.definition()
  wait("the jump", function() return vim.fn.expand("%:t") == "Ada King.md" end)
end

vim.schedule(coroutine.wrap(function()
  local went_well, failure = pcall(steps)
  seen.failure = not went_well and failure or nil
  io.stdout:write(vim.json.encode(seen))
  vim.cmd("qall!")
end))
