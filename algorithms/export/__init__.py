"""A tree in the forms that leave the program."""
