package edu.example.games;

import java.util.OptionalInt;

public final class Rules {
    private Rules() {}

    public static OptionalInt parse(String text) {
        try {
            return OptionalInt.of(Integer.parseInt(text));
        } catch (NumberFormatException e) {
            return OptionalInt.empty();
        }
    }

    public static String verdict(int tries, int limit) {
        int maximum = 32 - Integer.numberOfLeadingZeros(limit);
        if (tries == 1) return "You're one lucky bastard!";
        if (tries > limit) return "I find your lack of skill disturbing!";
        if (tries < maximum) return "You are the master of this game!";
        if (tries == maximum) return "You are a machine!";
        if (tries * 10 <= maximum * 11) return "Very good result!";
        return "Try harder, you can do better!";
    }
}
