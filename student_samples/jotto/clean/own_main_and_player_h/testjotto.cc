#include <iostream.h>
#include <fstream.h>
#include "prompt.h"
#include "kimplayer.h"

int main()
{
    ifstream input("knuth.dat");
    Vector<string> words(6000);
    int total = 0;
    while (input >> words[total]) total++;
    words.SetSize(total);

    KimPlayer kim(words, total, "Kim");
    for (string guess = kim.getGuess(); guess != Player::ALL_DONE; guess = kim.getGuess())
    {
        int common = PromptRange(guess + "? ", 0, 6);
        if (common == 6) return 0;
        kim.processGuess(guess, common, false);
    }
    cout << "no word fits" << endl;
    return 0;
}
