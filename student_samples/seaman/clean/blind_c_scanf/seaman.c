/* Seaman - Ivo Placeholder */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MAX_BAD 6

int main(void)
{
    char word[64], shown[64], guess;
    int len, i, hit, bad = 0;

    printf("P1 secret word: ");
    if (scanf("%63s", word) != 1)
        return 1;
    len = strlen(word);
    for (i = 0; i < len; i++) {
        word[i] = toupper((unsigned char)word[i]);
        shown[i] = '-';
    }
    shown[len] = '\0';
    for (i = 0; i < 40; i++)
        putchar('\n');

    while (bad < MAX_BAD && strcmp(word, shown) != 0) {
        printf("%s   bad guesses: %d\n", shown, bad);
        printf("P2 letter: ");
        if (scanf(" %c", &guess) != 1)
            return 1;
        guess = toupper((unsigned char)guess);
        hit = 0;
        for (i = 0; i < len; i++) {
            if (word[i] == guess) {
                shown[i] = guess;
                hit = 1;
            }
        }
        if (!hit)
            bad++;
    }

    printf("%s   bad guesses: %d\n", shown, bad);
    if (bad < MAX_BAD)
        printf("P2 WINS!\n");
    else
        printf("P1 WINS! (%s)\n", word);
    return 0;
}
