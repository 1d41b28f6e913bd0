-- KEYS[1] is the prefix with its colon, which a user who is limited to the prefix may name.
local P, call = KEYS[1], redis.call

-- While an export reads a snapshot, each write first saves what it changes. See snapshot.lua.
local snapshot = call('GET', P .. 'snapshot')
local READ = {HSET = 'HGET', HDEL = 'HGET', ZADD = 'ZSCORE', ZREM = 'ZSCORE', RPUSH = 'LLEN'}
local SAVED_FOR_MS = 86400000

local function save(name, key, a, b)
    if not (READ[name] or name == 'DEL') then return end
    local S = P .. 'snapshot:' .. snapshot .. ':'
    local was, gone, kept = S .. 'was:' .. key, S .. 'gone:' .. key, S .. 'kept:' .. key
    if call('EXISTS', kept) == 1 then return end

    -- The export deletes these when it ends. The expiry is for one that is killed.
    local function note(new)
        call('PEXPIRE', new, SAVED_FOR_MS)
        call('RPUSH', S .. 'keys', new)
        call('PEXPIRE', S .. 'keys', SAVED_FOR_MS)
    end
    local function put(map, field, value)
        if call('HSETNX', map, field, value) == 1 and call('HLEN', map) == 1 then note(map) end
    end

    if name == 'DEL' then
        if call('EXISTS', P .. key) == 0 then return end
        call('RENAME', P .. key, kept)
        return note(kept)
    end
    local field, old = name == 'RPUSH' and '' or name == 'ZADD' and b or a
    if name == 'RPUSH' then
        old = redis.pcall('LLEN', P .. key)
    else
        old = redis.pcall(READ[name], P .. key, field)
    end
    if type(old) == 'table' then return end
    put(was, field, old and '=' .. old or '')
    if old and (name == 'HDEL' or name == 'ZREM') then put(gone, field, '') end
end

-- A batch is its conditions and its commands. A command is its name, its key and its arguments,
-- and a condition is a command with the reply that it must give in front.
local function run(batch)
    for _, c in ipairs(batch[1]) do
        if call(c[2], P .. c[3], unpack(c, 4)) ~= c[1] then return false end
    end
    local replies = {}
    for i, c in ipairs(batch[2]) do
        if c[1] == 'TIME' then
            -- It has no key, and a user may be denied it.
            replies[i] = redis.pcall('TIME')
        else
            if snapshot then save(unpack(c)) end
            replies[i] = call(c[1], P .. c[2], unpack(c, 3))
        end
    end
    return replies
end

if ARGV[1] == 'execute' then
    local answers = {}
    for i, batch in ipairs(cmsgpack.unpack(ARGV[2])) do answers[i] = run(batch) end
    return answers
end

-- Otherwise ARGV is 'append', the node, the packed appends, and then all their entries.
-- This append's entries begin at ARGV[first]. Reads use pcall, so that a damaged key fails its own
-- room alone.
local function append(first, code, token, length, count, batches)
    local log = P .. 'log:' .. code
    if redis.pcall('HGET', P .. 'room:' .. code, 'token') ~= token then return false end
    if redis.pcall('LLEN', log) ~= length then
        local stored = redis.pcall('LRANGE', log, length, length + count - 1)
        for i = 1, count do
            if stored[i] ~= ARGV[first + i - 1] then return false end
        end
        return count > 0
    end
    if snapshot then save('RPUSH', 'log:' .. code) end
    for i = first, first + count - 1 do call('RPUSH', log, ARGV[i]) end
    for _, batch in ipairs(batches) do run(batch) end
    return true
end

local leased = call('EXISTS', P .. 'lease:' .. ARGV[2]) == 1
local refused, first = {}, 4
for i, each in ipairs(cmsgpack.unpack(ARGV[3])) do
    if not (leased and append(first, unpack(each))) then refused[#refused + 1] = i - 1 end
    first = first + each[4]
end
return refused
