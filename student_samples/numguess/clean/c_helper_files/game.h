#ifndef GAME_H
#define GAME_H

#define LINE_SIZE 256

/* Reads a line into a buffer of LINE_SIZE bytes, without its newline. */
void read_line(char *line);

/* Plays one round and returns the number of tries. */
int play_round(int limit);

const char *verdict(int tries, int limit);

#endif
