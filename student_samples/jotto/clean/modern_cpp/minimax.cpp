#include "minimax.h"

#include <algorithm>
#include <array>
#include <iterator>

using namespace std;

static int shared(const string& a, const string& b) {
    array<int, 26> unmatched{};
    for (char c : a) ++unmatched[c - 'a'];
    return count_if(b.begin(), b.end(), [&](char c) { return unmatched[c - 'a']-- > 0; });
}

Minimax::Minimax(vector<string> words) : all(move(words)), remaining(all) {}

void Minimax::makeNewSecret() {
    secret = all[uniform_int_distribution<size_t>(0, all.size() - 1)(engine)];
}

string Minimax::getGuess() {
    if (remaining.empty()) return ALL_DONE;
    vector<string> tries;
    sample(remaining.begin(), remaining.end(), back_inserter(tries), 40, engine);
    vector<pair<int, string>> rated;
    for (const auto& guess : tries) {
        array<int, 6> groups{};
        for (const auto& word : remaining) ++groups[shared(guess, word)];
        rated.emplace_back(*max_element(groups.begin(), groups.end()), guess);
    }
    return min_element(rated.begin(), rated.end())->second;
}

void Minimax::processGuess(const string& word, int common, bool) {
    auto ruledOut = [&](const string& w) { return w == word || shared(w, word) != common; };
    remaining.erase(remove_if(remaining.begin(), remaining.end(), ruledOut), remaining.end());
}
