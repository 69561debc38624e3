import random
#gus testperson
#project #4
#10-15-24

all_words = ['above','blame','corny','dress','email','flail','glass','horse','igloo','judge','kebab','lilac','moose','never','olive','prize','query','react','shrub','toxic','untie','vigor','yield','zesty']
turn = 0
correct_word = ""

def get_word()->str:
    my_word = random.choice(all_words)
    return my_word #this used to always give hello

def get_guess():
    x = input("Your Guess: ")
    y = x.lower()
    return y

def print_guess(value:str)->None:
    print(value[0] + "  " + value[1] + "  " + value[2] + "  " + value[3] + "  " + value[4])

def get_diff(word1, word2):
    mylist = ["", "", "", "", ""]
    i = 0
    while i != 5:
        if word2[i] == word1[i]:
            mylist[i] = "g"
        elif word2[i] != word1[i] and word1.count(word2[i]) > 0:
            mylist[i] = "y"
        elif word1.count(word2[i]) == 0:
            mylist[i] = "r"
        #print(i, mylist)
        i += 1
    return mylist

def print_diff(mylist):
    to_print = ""
    for i in range(len(mylist)):
        if mylist[i] == "r":
            to_print += "🔴"
        elif mylist[i] == "y":
            to_print += "🟡"
        else:
            to_print += "🟢"
        if i != 4: #no space after the last one
            to_print += " "
    print(to_print)

def play_turn(answer:str)->bool:
    correct = False
    x = get_guess()
    print_guess(x)
    print_diff(get_diff(answer, x))
    if x == answer:
        correct = True
    return correct

def play_game():
    global turn
    global correct_word
    turn = 1 #start over every game
    correct_word = get_word()
    done = False
    while done == False:
        print(f"\nTURN {turn}:")
        if play_turn(correct_word) == True:
            print(f"you've won! it took {turn} turns")
            done = True
        elif turn >= 6:
            print(f"Out of turns, the word was: {correct_word}")
            done = True
        else:
            turn += 1

if __name__ == '__main__':
    random.seed(1)
    print(get_word())
    print_guess("hello")
    print(get_diff("horse", "shore")) #should be y y y y g
    print_diff(["r", "y", "g", "g", "r"])
    #print(play_turn("horse"))
    #play_game()
