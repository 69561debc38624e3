#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void read_line(char *line, int size)
{
    fflush(stdout);
    if (fgets(line, size, stdin) == NULL)
        exit(0);
    line[strcspn(line, "\n")] = '\0';
}

static const char *verdict(int tries, int limit)
{
    int maximum = 0;
    for (int n = limit; n > 0; n >>= 1)
        maximum++;

    if (tries == 1) return "You're one lucky bastard!";
    if (tries > limit) return "I find your lack of skill disturbing!";
    if (tries < maximum) return "You are the master of this game!";
    if (tries == maximum) return "You are a machine!";
    if (tries * 10 <= maximum * 11) return "Very good result!";
    return "Try harder, you can do better!";
}

int main(void)
{
    char name[256], line[256];
    int limit;

    srand(time(NULL));
    printf("Welcome to NumGuess C version!\n\nEnter your name: ");
    read_line(name, sizeof name);
    if (name[0] == '\0')
        strcpy(name, "Player");

    printf("\nWelcome %s, enter upper limit: ", name);
    read_line(line, sizeof line);
    limit = atoi(line);
    if (limit < 10)
        limit = 10;

    do {
        int num = rand() % (limit + 1);
        int guess, tries = 0;

        printf("\nGuess my number between 1 and %d!\n\n", limit);
        for (;;) {
            printf("Guess: ");
            read_line(line, sizeof line);
            if (sscanf(line, "%d", &guess) != 1) {
                puts("That's just plain wrong.");
            } else if (guess < 1 || guess > limit) {
                puts("Out of range.");
            } else {
                tries++;
                if (guess == num)
                    break;
                puts(guess > num ? "Too high!" : "Too low!");
            }
        }
        printf("\nWell done %s, you guessed my number from %d %s!\n",
               name, tries, tries == 1 ? "try" : "tries");
        puts(verdict(tries, limit));
        printf("Play again [y/N]? ");
        read_line(line, sizeof line);
    } while (line[0] == 'y' || line[0] == 'Y');

    puts("\nOkay, bye.");
    return 0;
}
