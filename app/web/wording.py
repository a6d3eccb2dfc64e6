"""Durations and the database's terms, as a reader would say them."""

METHODS = {
    "correction": "named by you",
    "enrolment": "matches an enrolled voice",
    "introduction": "introduced in the episode",
    "transcript": "named in the publisher's transcript",
    "voice": "recognised by voice",
    "feed": "named from the feed alone",
}
VERDICTS = {
    "verified": "The names agree with the feed, and each rests on other evidence too.",
    "resolved_by_refinement": "The names agree with the feed, now that refinement has settled a near tie.",
    "from_feed": "The names agree with the feed, but one rests on this episode's description alone.",
    "unchecked": "The feed names nobody, or no voice has a name.",
    "disputed": "A voice was taken for someone whom the feed does not list. That name is only a suggestion.",
}


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    text = f"{seconds:.0f} s" if seconds < 90 else f"{hours:,} h {minutes} min" if hours else f"{minutes} min"
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def voice_name(voice: str) -> str:
    """The number is the one in the label, so that the page and the command line agree."""
    return voice.replace("SPEAKER_", "Voice ").replace("EDIT_", "Part ")
