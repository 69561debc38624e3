#Placeholder, Cy - Project #4 - 14 Oct 2024
import random
def get_word():
	allWords=['above','blame','corny','dress','email','flail','glass','horse','igloo','judge','kebab','lilac','moose','never','olive','prize','query','react','shrub','toxic','untie','vigor','wordy','yield','zesty']
	wordNum=random.randint(0,len(allWords)-1)
	return allWords[wordNum]
def get_guess():
	userGuess=str(input('Your Guess: '))
	return(userGuess.lower())
def print_guess(theGuess):
	for eachLetter in theGuess:
		print(eachLetter,end='  ')
	print()
def get_diff(theAnswer,theGuess):
	colorList=[]
	for x in range(0,5):
		if(theAnswer[x]==theGuess[x]):
			colorList+=['g']
		else:
			if(theAnswer.find(theGuess[x])!=-1):
				colorList+=['y']
			else:
				colorList+=['r']
	return(colorList)
def print_diff(colorList):
	for eachColor in colorList:
		if(eachColor=='r'):
			print('🔴',end=' ')
		if(eachColor=='y'):
			print('🟡',end=' ')
		if(eachColor=='g'):
			print('🟢',end=' ')
	print()
def play_turn(theAnswer):
	theGuess=get_guess()
	print_guess(theGuess)
	colorList=get_diff(theAnswer,theGuess)
	print_diff(colorList)
	return(colorList==['g','g','g','g','g'])
def play_game():
	correctWord=get_word()
	turnNum=1
	while(True):
		print('\nTURN '+str(turnNum)+':')
		if(play_turn(correctWord)):
			print("you've won! it took "+str(turnNum)+" turns")
			break
		if(turnNum==6):
			print('Out of turns, the word was: '+correctWord)
			break
		turnNum+=1
