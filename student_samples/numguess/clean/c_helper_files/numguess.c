#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "game.h"

int main(void)
{
    char typed[LINE_SIZE], line[LINE_SIZE];
    const char *name;
    int limit;

    srand(time(NULL));
    printf("Welcome to NumGuess C version!\n\nEnter your name: ");
    read_line(typed);
    name = *typed ? typed : "Player";
    printf("\nWelcome %s, enter upper limit: ", name);
    read_line(line);
    if (sscanf(line, "%d", &limit) != 1 || limit < 10)
        limit = 10;

    do {
        int tries = play_round(limit);

        printf("\nWell done %s, you guessed my number from %d %s!\n%s\nPlay again [y/N]? ",
               name, tries, tries == 1 ? "try" : "tries", verdict(tries, limit));
        read_line(line);
    } while (*line == 'y' || *line == 'Y');
    printf("\nOkay, bye.\n");
    return 0;
}
