// Seaman
// Jo Example
import java.util.Scanner;

public class Seaman {
    static void drawScene(int wrong) {
        System.out.println("   /|   " + (wrong > 0 ? " o" : ""));
        System.out.println("  / |   " + (wrong > 2 ? "/" : " ") + (wrong > 1 ? "|" : "") + (wrong > 3 ? "\\" : ""));
        System.out.println(" /__|   " + (wrong > 4 ? "/" : "") + (wrong > 5 ? " \\" : ""));
        System.out.println("\\###########/");
        System.out.println("Body parts drawn: " + wrong);
    }

    static void printSlots(char[] slots, int size) {
        for (int i = 0; i < size; i++) {
            System.out.print(slots[i] + " ");
        }
        System.out.println();
    }

    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        char[] word = new char[100];
        char[] slots = new char[100];
        int size = 0;

        System.out.println("Player A: enter your word a letter per line (blank line when done).");
        String line = keyboard.nextLine().trim().toLowerCase();
        while (!line.isEmpty() && size < word.length) {
            word[size] = line.charAt(0);
            slots[size] = '_';
            size++;
            line = keyboard.nextLine().trim().toLowerCase();
        }
        for (int i = 0; i < 33; i++) {
            System.out.println();
        }

        String history = "";
        int wrong = 0;
        int found = 0;
        drawScene(wrong);
        printSlots(slots, size);
        while (wrong < 6 && found < size) {
            System.out.println("Player B: guess a letter.");
            char guess = keyboard.next().toLowerCase().charAt(0);
            if (history.indexOf(guess) >= 0) {
                System.out.println("Already used, no penalty.");
            } else {
                history += guess;
                int before = found;
                for (int i = 0; i < size; i++) {
                    if (word[i] == guess) {
                        slots[i] = guess;
                        found++;
                    }
                }
                if (found == before) {
                    wrong++;
                }
            }
            drawScene(wrong);
            printSlots(slots, size);
        }
        System.out.println("Winner: Player " + (found == size ? "B" : "A"));
    }
}
