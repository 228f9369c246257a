-- The training of bench/pgo: a little of most things that Lua programs do.
local function fibonacci(n)
    if n < 2 then return n end
    return fibonacci(n - 1) + fibonacci(n - 2)
end

local function primes(limit)
    local composite, found = {}, {}
    for n = 2, limit do
        if not composite[n] then
            found[#found + 1] = n
            for multiple = n * n, limit, n do composite[multiple] = true end
        end
    end
    return found
end

local Point = {}
Point.__index = Point
function Point.new(x, y) return setmetatable({x = x, y = y}, Point) end
function Point:add(other) return Point.new(self.x + other.x, self.y + other.y) end
function Point:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local walk = Point.new(0, 0)
for step = 1, 40000 do walk = walk:add(Point.new(step % 7 - 3, step / 1000)) end

local words = {}
for index, prime in ipairs(primes(100000)) do
    words[index] = string.format("%x:%d", prime, index):reverse()
end
table.sort(words)
local groups = {}
for key in table.concat(words, " "):gmatch("(%w+):") do
    groups[key:sub(1, 2)] = (groups[key:sub(1, 2)] or 0) + 1
end
local total = 0
for _, count in pairs(groups) do total = total + count end
print(fibonacci(24), walk:length(), total)
