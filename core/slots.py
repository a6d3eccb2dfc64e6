"""The results that each episode's folder holds."""

from .records.facts import Facts
from .records.feed import Cast
from .records.speech import Audio, Diarization, Transcript
from .records.turns import Identification, Refinement
from .records.verification import Verification
from .store import Slot

CAST = Slot("cast", Cast)
AUDIO = Slot("audio", Audio)
TRANSCRIPT = Slot("transcript", Transcript)
DIARIZATION = Slot("diarization", Diarization)
IDENTIFICATION = Slot("identification", Identification)
REFINEMENT = Slot("refinement", Refinement)
VERIFICATION = Slot("verification", Verification)
FACTS = Slot("facts", Facts)

EPISODE_SLOTS = (CAST, AUDIO, TRANSCRIPT, DIARIZATION, IDENTIFICATION, REFINEMENT, VERIFICATION, FACTS)
