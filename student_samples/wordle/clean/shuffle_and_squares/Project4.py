'''
Oct. 12th, 2024
Project #4
Eli O'Dummy-Example
'''
from random import shuffle

GREEN = '🟩'
YELLOW = '🟨'
RED = '🟥'

def get_word()->str:
  deck = 'above blame corny dress email flail glass horse igloo judge kebab lilac moose never olive prize query react shrub toxic untie vigor whale yield zesty'.split()
  shuffle(deck) # like cards, then take the top one
  return deck[0]

def get_guess()->str:
  attempt = input('Your Guess: ').strip().lower()
  return attempt

def print_guess(value:str)->None:
  for letter in value[:-1]:
    print(letter + '  ', end='')
  print(value[-1])
  return None

def get_diff(secret, attempt):
  marks = list()
  for want, got in zip(secret, attempt):
    if got not in secret:
      marks.append('r')
    elif got != want:
      marks.append('y')
    else:
      marks.append('g')
  return marks

def print_diff(marks):
  tiles = []
  for m in marks:
    if m == 'g': tiles.append(GREEN)
    elif m == 'y': tiles.append(YELLOW)
    elif m == 'r': tiles.append(RED)
  print(*tiles)
  return None

def play_turn(answer:str)->bool:
  attempt = get_guess()
  print_guess(attempt)
  print_diff(get_diff(answer, attempt))
  if attempt != answer:
    return False
  return True

def play_game():
  correct_word = get_word()
  lives = 6
  while lives > 0:
    turn = 7 - lives
    print(f"\nTURN {turn}:")
    if play_turn(correct_word):
      print(f"you've won! it took {turn} turns")
      return None
    lives -= 1
  print(f"Out of turns, the word was: {correct_word}")
  return None
