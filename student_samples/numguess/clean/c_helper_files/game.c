#include "game.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void read_line(char *line)
{
    fflush(stdout);
    if (!fgets(line, LINE_SIZE, stdin))
        exit(0);
    line[strcspn(line, "\n")] = '\0';
}

int play_round(int limit)
{
    int number = 1 + rand() % limit;
    int tries = 0;

    printf("\nGuess my number between 1 and %d!\n\n", limit);
    while (1) {
        char line[LINE_SIZE], extra;
        int guess;

        printf("Guess: ");
        read_line(line);
        if (sscanf(line, "%d %c", &guess, &extra) != 1) {
            printf("That's just plain wrong.\n");
            continue;
        }
        if (guess < 1 || guess > limit) {
            printf("Out of range.\n");
            continue;
        }
        tries++;
        if (guess == number)
            return tries;
        printf("Too %s!\n", guess < number ? "low" : "high");
    }
}

const char *verdict(int tries, int limit)
{
    int maximum = (int)floor(log2(limit)) + 1;

    if (tries == 1) return "You're one lucky bastard!";
    if (tries > limit) return "I find your lack of skill disturbing!";
    if (tries < maximum) return "You are the master of this game!";
    if (tries == maximum) return "You are a machine!";
    if (tries <= maximum + maximum / 10) return "Very good result!";
    return "Try harder, you can do better!";
}
