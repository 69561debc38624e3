local function ask(...)
  io.write(...)
  io.flush()
  return io.read() or os.exit()
end

local function integer(text)
  return text:match("^%s*[-+]?%d+%s*$") and math.tointeger(tonumber(text))
end

local function play(limit)
  local number, tries = math.random(limit), 0
  print(("\nGuess my number between 1 and %d!\n"):format(limit))
  repeat
    local guess = integer(ask("Guess: "))
    if not guess then
      print "That's just plain wrong."
    elseif guess < 1 or guess > limit then
      print "Out of range."
    else
      tries = tries + 1
      if guess ~= number then print(guess > number and "Too high!" or "Too low!") end
    end
  until guess == number
  return tries
end

local function verdict(tries, limit)
  local maximum = 1
  while limit >> maximum > 0 do maximum = maximum + 1 end
  return tries == 1 and "You're one lucky bastard!"
    or tries > limit and "I find your lack of skill disturbing!"
    or tries < maximum and "You are the master of this game!"
    or tries == maximum and "You are a machine!"
    or tries * 10 <= maximum * 11 and "Very good result!"
    or "Try harder, you can do better!"
end

math.randomseed(os.time())
print "Welcome to NumGuess Lua version!\n"
local name = ask("Enter your name: "):match("%S.*") or "Player"
local limit = math.max(integer(ask("\nWelcome ", name, ", enter upper limit: ")) or 10, 10)

repeat
  local tries = play(limit)
  print(("\nWell done %s, you guessed my number from %d %s!"):format(
    name, tries, tries == 1 and "try" or "tries"))
  print(verdict(tries, limit))
until ask("Play again [y/N]? "):lower() ~= "y"
print "\nOkay, bye."
