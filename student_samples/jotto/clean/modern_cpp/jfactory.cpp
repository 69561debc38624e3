#include "minimax.h"

using namespace std;

Player* jFactory(const Vector<string>& dictionary, int numWords, const string&) {
    vector<string> words;
    for (int i = 0; i < numWords; ++i) words.push_back(dictionary[i]);
    return new Minimax(move(words));
}
