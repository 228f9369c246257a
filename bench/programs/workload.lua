-- What bench/pgo measures. It shares no code with train.lua.
local seed = 7
local function random(limit)
    seed = (seed * 1103515245 + 12345) % 2147483648
    return seed // 65536 % limit + 1
end

local function insert(node, key)
    if not node then return {key = key} end
    if key < node.key then node.left = insert(node.left, key)
    elseif key > node.key then node.right = insert(node.right, key) end
    return node
end
local function height(node)
    return node and 1 + math.max(height(node.left), height(node.right)) or 0
end
local tree
for _ = 1, 8000 do tree = insert(tree, random(30000)) end

local function distance(a, b)
    local previous = {}
    for column = 0, #b do previous[column] = column end
    for row = 1, #a do
        local current = {[0] = row}
        for column = 1, #b do
            local cost = a:byte(row) == b:byte(column) and 0 or 1
            current[column] = math.min(previous[column] + 1, current[column - 1] + 1,
                                       previous[column - 1] + cost)
        end
        previous = current
    end
    return previous[#b]
end
local function text(size)
    local result = ""
    for _ = 1, size do result = result .. string.char(96 + random(5)) end
    return result
end

local size, matrix, trace = 50, {}, 0.0
for row = 1, size do
    matrix[row] = {}
    for column = 1, size do matrix[row][column] = random(100) / 10 end
end
for row = 1, size do
    for column = 1, size do
        for k = 1, size do trace = trace + matrix[row][k] * matrix[k][column] end
    end
end
print(height(tree), distance(text(200), text(200)), trace, select(2, text(3000):gsub("ab+c", "%0")))
