"""Prompt-lookup decoding: an answer quotes its evidence, so the prompt suggests its next tokens."""

_MATCHED = 3  # after a shorter match, wrong guesses cost more than right ones save
_GUESSED = 3  # with the token before them, they fill a group of four, which a CPU multiplies at once


def guess_next(prompt: list[int]) -> list[int]:
    """What followed the prompt's last tokens when they last stood in it."""
    tail = prompt[-_MATCHED:]
    for end in range(len(prompt) - _GUESSED, _MATCHED - 1, -1):
        if prompt[end - _MATCHED : end] == tail:
            return prompt[end : end + _GUESSED]
    return []
