"""Which voices of different episodes sound like one person, and so which speech one answer would name."""

import logging
import threading

from ...core.archive import Archive
from ...core.errors import describe
from ...core.settings import load_settings
from ...feeds.catalogue import load_shows
from ...speech.identification.linking import STRANGER_RATES, link
from ...speech.identification.namings import episode_order
from ...speech.identification.roster import ROSTER, load_roster
from ...speech.identification.speakers import enrolled_speakers, heard_speakers

log = logging.getLogger(__name__)

VoiceKey = tuple[str, str]  # An episode's id and one of its voices.
Links = dict[VoiceKey, int]  # Voices with one number are one person.


class VoiceLinks:
    """Follows the roster on a thread of its own, because a large archive takes longer than a page may."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._links: Links = {}
        self.version: str | None = None  # The fingerprint of the roster that the links are from.

    def current(self, patience_s: float) -> Links:
        """The latest links, after waiting a moment for newer ones if the roster has changed."""
        stamp = ROSTER.stamp(self._archive.people_folder)
        with self._lock:
            if stamp and stamp.fingerprint != self.version and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._follow, args=[stamp.fingerprint], daemon=True)
                self._thread.start()
        if self._thread:
            self._thread.join(patience_s)
        return self._links

    def _follow(self, version: str) -> None:
        try:
            self._links = _links(self._archive)
        except Exception as error:
            log.warning("Voices are reviewed one episode at a time: %s", describe(error))
            self._links = {}
        self.version = version


def _links(archive: Archive) -> Links:
    heard = load_roster(archive).episodes
    episodes = [episode for show in load_shows(archive) for episode in show.episodes if episode.episode_id in heard]
    speakers, _ = heard_speakers(archive, sorted(episodes, key=episode_order))
    groups = link([*enrolled_speakers(archive), *speakers], STRANGER_RATES[load_settings(archive).strictness])
    return {
        (speaker.episode.episode_id, voice): number
        for number, group in enumerate(groups)
        for speaker in group.speakers
        if speaker.episode
        for voice in speaker.voices
    }
