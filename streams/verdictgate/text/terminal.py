"""Others' words, made safe for a terminal."""


def printable(line: str) -> str:
    """With a space for each character that could drive the terminal or reorder its text."""
    return "".join(char if char.isprintable() else " " for char in line)
