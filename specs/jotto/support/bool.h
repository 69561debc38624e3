// Empty on purpose: old code includes this to get bool, which is now part of the language.
