import java.util.Random;
import java.util.Scanner;

class NumGuess {
    private final Scanner in = new Scanner(System.in);
    private final Random random = new Random();
    private int limit;
    private int tries;

    public static void main(String[] args) {
        new NumGuess().run();
    }

    private void run() {
        System.out.printf("Welcome to NumGuess Java terminal version!%n%nEnter your name: ");
        String name = in.nextLine();
        if (name.isEmpty()) name = "Player";
        System.out.printf("%nWelcome %s, enter upper limit: ", name);
        Integer wanted = readInt();
        limit = wanted == null ? 10 : Math.max(10, wanted);
        do {
            playRound();
            System.out.printf("%nWell done %s, you guessed my number from %d %s!%n",
                    name, tries, tries == 1 ? "try" : "tries");
            System.out.println(verdict());
            System.out.print("Play again [y/N]? ");
        } while (in.nextLine().equalsIgnoreCase("y"));
        System.out.printf("%nOkay, bye.%n");
    }

    private Integer readInt() {
        try {
            return Integer.valueOf(in.nextLine().trim());
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private void playRound() {
        int number = 1 + random.nextInt(limit);
        System.out.printf("%nGuess my number between 1 and %d!%n%n", limit);
        while (true) {
            System.out.print("Guess: ");
            Integer guess = readInt();
            if (guess == null) {
                System.out.println("That's just plain wrong.");
            } else if (guess < 1 || guess > limit) {
                System.out.println("Out of range.");
            } else {
                tries++;
                if (guess == number) return;
                System.out.println(guess > number ? "Too high!" : "Too low!");
            }
        }
    }

    private String verdict() {
        int maximum = Integer.toBinaryString(limit).length();
        if (tries == 1) return "You're one lucky bastard!";
        if (tries > limit) return "I find your lack of skill disturbing!";
        if (tries < maximum) return "You are the master of this game!";
        if (tries == maximum) return "You are a machine!";
        if (tries * 10 <= maximum * 11) return "Very good result!";
        return "Try harder, you can do better!";
    }
}
