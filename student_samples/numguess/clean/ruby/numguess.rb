# frozen_string_literal: true

$stdout.sync = true

def ask(prompt)
  print prompt
  ($stdin.gets or exit).strip
end

def ask_guess(range)
  loop do
    case guess = Integer(ask('Guess: '), 10, exception: false)
    when nil then puts "That's just plain wrong."
    when range then return guess
    else puts 'Out of range.'
    end
  end
end

def play(limit)
  number = rand(1..limit)
  puts "\nGuess my number between 1 and #{limit}!\n\n"
  1.step do |tries|
    case ask_guess(1..limit) <=> number
    when -1 then puts 'Too low!'
    when 1 then puts 'Too high!'
    else return tries
    end
  end
end

def verdict(tries, limit)
  maximum = limit.bit_length
  case tries
  when 1 then "You're one lucky bastard!"
  when (limit + 1..) then 'I find your lack of skill disturbing!'
  when 2...maximum then 'You are the master of this game!'
  when maximum then 'You are a machine!'
  when maximum..maximum * 1.1r then 'Very good result!'
  else 'Try harder, you can do better!'
  end
end

puts "Welcome to NumGuess Ruby version!\n\n"
name = ask('Enter your name: ')
name = 'Player' if name.empty?
limit = [ask("\nWelcome #{name}, enter upper limit: ").to_i, 10].max

loop do
  tries = play(limit)
  puts "\nWell done #{name}, you guessed my number from #{tries} #{tries == 1 ? 'try' : 'tries'}!"
  puts verdict(tries, limit)
  break unless ask('Play again [y/N]? ').casecmp?('y')
end
puts "\nOkay, bye."
