-- Exercises Lua's compiler, virtual machine, collector and libraries, and prints a digest of each.
local function digest(title, values)
  local hash = 0
  for _, value in ipairs(values) do
    for byte in tostring(value):gmatch(".") do hash = hash * 1099511628211 ~ byte:byte() end
  end
  print(title, #values, ("%016x"):format(hash))
end

math.randomseed(22)

local operators = {"+", "-", "*", "/", "//", "%", "^", "&", "|", "~", "<<", ">>", "..", "<", "<=",
                   "==", "~=", "and", "or"}
local leaves = {"a", "b", "1", "-7", "2.5", "300", "'12'", "#t", "t[2]", "t.x", "math.maxinteger"}
local function expression(depth)
  if depth == 0 then return leaves[math.random(#leaves)] end
  local operator = operators[math.random(#operators)]
  return ("(%s %s %s)"):format(expression(depth - 1), operator, expression(math.random(depth) - 1))
end
local results = {}
for i = 1, 20000 do
  local compiled = assert(load("local a, b, t = ... return " .. expression(3), "=expression"))
  local reloaded = assert(load(string.dump(compiled)))
  local _, value = pcall(reloaded, i, i / 8, {4, 5, x = -3})
  results[i] = value ~= value and "nan" or tostring(value)
end
digest("expressions", results)

table.sort(results)
for i = 2, #results do assert(results[i - 1] <= results[i]) end
for _ = 1, 500 do table.insert(results, math.random(100), table.remove(results)) end
digest("tables", table.move(results, 1, 5000, 3))

local text, strings = table.concat(results, " "), {}
for _, pattern in ipairs{"%d+%.%d*", "%b()", "(%a)(%a-)%1", "%f[%w]%w+", "[^%s%d]+ ?"} do
  strings[#strings + 1] = text:gsub(pattern, function(match) return match:upper():reverse() end)
end
for i = 1, 2000 do
  local packed = string.pack("<i3>dz", i, i / 3, utf8.char(i * 27))
  local integer, real, character = string.unpack("<i3>dz", packed)
  assert(integer == i and real == i / 3 and utf8.codepoint(character) == i * 27)
  strings[#strings + 1] = ("%5d %q %.10g %a"):format(i, packed, math.sqrt(real), real)
end
digest("strings", strings)

for _, mode in ipairs{"incremental", "generational"} do
  collectgarbage(mode)
  local events, finalized, weak = {}, 0, setmetatable({}, {__mode = "k"})
  local meta = {
    __gc = function() finalized = finalized + 1 end,
    __close = function(self) events[#events + 1] = self[1] end,
    __index = function(self, key) return key .. rawlen(self) end,
  }
  for i = 1, 20000 do
    local resume = coroutine.wrap(function(first)
      local object <close> = setmetatable({first}, meta)
      weak[object] = {object}
      error(coroutine.yield(object.field), 0)
    end)
    local yielded = resume(i)
    local _, raised = pcall(resume, yielded .. i)
    events[#events + 1] = raised
  end
  collectgarbage()
  collectgarbage()
  assert(finalized == 20000 and next(weak) == nil)
  digest(mode, events)
end
