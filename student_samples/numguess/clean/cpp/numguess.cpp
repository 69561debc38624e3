#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <random>
#include <sstream>
#include <string>

namespace {

std::string ask(const std::string& prompt) {
    std::cout << prompt;
    std::string line;
    if (!std::getline(std::cin, line)) std::exit(0);
    return line;
}

class Game {
public:
    explicit Game(int limit) : limit_(limit), pick_(1, limit) {}

    int play() {
        const int number = pick_(engine_);
        std::cout << "\nGuess my number between 1 and " << limit_ << "!\n\n";
        for (int tries = 0;;) {
            std::istringstream in(ask("Guess: "));
            int guess;
            if (!(in >> guess)) {
                std::cout << "That's just plain wrong.\n";
            } else if (guess < 1 || guess > limit_) {
                std::cout << "Out of range.\n";
            } else {
                ++tries;
                if (guess == number) return tries;
                std::cout << (guess > number ? "Too high!\n" : "Too low!\n");
            }
        }
    }

    std::string verdict(int tries) const {
        const int maximum = std::ilogb(limit_) + 1;
        if (tries == 1) return "You're one lucky bastard!";
        if (tries > limit_) return "I find your lack of skill disturbing!";
        if (tries < maximum) return "You are the master of this game!";
        if (tries == maximum) return "You are a machine!";
        if (tries * 10 <= maximum * 11) return "Very good result!";
        return "Try harder, you can do better!";
    }

private:
    int limit_;
    std::uniform_int_distribution<int> pick_;
    std::mt19937 engine_{std::random_device{}()};
};

}  // namespace

int main() {
    std::cout << "Welcome to NumGuess C++ version!\n\n";
    auto name = ask("Enter your name: ");
    if (name.empty()) name = "Player";

    int limit = 0;
    std::istringstream(ask("\nWelcome " + name + ", enter upper limit: ")) >> limit;
    Game game(std::max(limit, 10));

    std::string answer;
    do {
        const int tries = game.play();
        std::cout << "\nWell done " << name << ", you guessed my number from " << tries
                  << (tries == 1 ? " try!\n" : " tries!\n") << game.verdict(tries) << '\n';
        answer = ask("Play again [y/N]? ");
    } while (answer == "y" || answer == "Y");
    std::cout << "\nOkay, bye.\n";
}
