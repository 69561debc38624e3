// The handout's game: a person thinks of a word, and the computer guesses it.
//
// Build and run from this folder. Any player's files can replace ../cpp/*.cc.
//
//   support=../../../specs/jotto/support
//   g++ -std=gnu++17 -O2 -I $support playjotto.cc ../cpp/*.cc $support/player.cc -o playjotto
//   ./playjotto ../../../specs/jotto/words.txt
#include <algorithm>
#include <cctype>
#include <fstream>
#include <iostream>
#include <optional>
#include <set>
#include <sstream>

#include "player.h"

Player * jFactory(const Vector<string> & dictionary, int numWords, const string & name);

namespace
{
constexpr int GUESSED = 6;

// Sorted, as jFactory requires. Whatever is not a five-letter word is skipped.
Vector<string> readDictionary(const char * path)
{
    std::ifstream file(path);
    std::set<string> words;
    for (string line; std::getline(file, line);)
    {
        string word;
        std::istringstream(line) >> word;
        for (char & letter : word) letter = std::tolower(static_cast<unsigned char>(letter));
        auto isLetter = [](char letter) { return 'a' <= letter && letter <= 'z'; };
        if (int(word.size()) == Player::SIZE && std::all_of(word.begin(), word.end(), isLetter))
            words.insert(word);
    }
    Vector<string> dictionary;
    for (const string & word : words) dictionary.push_back(word);
    return dictionary;
}

// Empty at the end of input.
std::optional<int> askLettersInCommon()
{
    string line;
    while (std::cout << "# in common (6 for done): " && std::getline(std::cin, line))
    {
        std::istringstream fields(line);
        int common;
        string extra;
        if (fields >> common && !(fields >> extra) && 0 <= common && common <= GUESSED)
            return common;
        std::cout << "Please type a number from 0 to " << GUESSED << ".\n";
    }
    std::cout << '\n';
    return std::nullopt;
}

void play(Player & player)
{
    for (int guesses = 1;; guesses++)
    {
        string guess = player.getGuess();
        std::cout << "guess = " << guess << '\n';
        if (guess == Player::ALL_DONE)
        {
            std::cout << "You are a cheater!!!\n";
            return;
        }
        std::optional<int> common = askLettersInCommon();
        if (!common) return;
        if (*common == GUESSED)
        {
            player.processGuess(guess, Player::SIZE, true);
            std::cout << "Found in " << guesses << (guesses == 1 ? " guess.\n" : " guesses.\n");
            return;
        }
        player.processGuess(guess, *common, false);
    }
}
}

int main(int argc, char * argv[])
{
    const char * path = argc > 1 ? argv[1] : "words.txt";
    Vector<string> dictionary = readDictionary(path);
    if (dictionary.empty())
    {
        std::cerr << "No five-letter words in " << path << "\nUsage: playjotto [WORD_FILE]\n";
        return 1;
    }
    std::cout << "Think of a five-letter word from " << path << ".\n";
    play(*jFactory(dictionary, dictionary.Length(), "computer"));
}
