"""Search across languages, and marking recurring text, on real dialogues.

python benchmarks/search.py DIALOGUES_FOLDER

Each question was written by a model, in the other language, for a passage drawn at random. It gives that passage's
first word. Every dialogue also gets an advert at its end, with one word in twenty misheard.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from dialogues import WORD_S, read_dialogue

import podfacts
from podfacts.core.archive import Archive
from podfacts.core.records.facts import Facts
from podfacts.core.records.feed import Episode, Show
from podfacts.core.records.speech import Transcript, Word
from podfacts.core.records.turns import Identification, Turn
from podfacts.core.slots import FACTS, IDENTIFICATION, TRANSCRIPT
from podfacts.graph.warehouse.publisher import publish
from podfacts.graph.warehouse.queries import query

QUESTIONS = {
    "de_lnp232": {
        821: "a party that split from the Greens got into parliament",
        2745: "no left-wing opposition is left",
        4073: "the social democrats lost their credibility",
        4725: "courts and civil society keep the US government in check",
        4859: "an alliance published its principles before the election",
        5704: "throttling video violates net neutrality",
        7572: "zero-rating deals with mobile carriers",
        7818: "freedom to choose your device",
        8846: "data plans are cheaper in neighbouring countries",
        9376: "open source measurement system for Europe",
        9712: "upload filters as censorship",
    },
    "en_brain-science-6": {
        396: "Mitgefühl will Leiden lindern",
        3034: "zu wenig Selbstfürsorge",
        4740: "Symptome einer Depression",
        4952: "Groll, weil man zu viel gegeben hat",
        5663: "Erwartungen klar aussprechen",
        5897: "konstruktive Kritik",
    },
    "en_founders-talk-56": {
        515: "Wer waren seine Vorbilder?",
        4820: "15 Prozent Provision",
        5237: "Zusammenschluss mit einer Schwesterfirma",
        6293: "ein beliebtes Projekt mit nur einem Betreuer",
        9122: "dezente Werbung, die nicht ablenkt",
        10166: "Finanzierung durch Kryptowährungen",
    },
    "en_practical-ai-115": {
        436: "veganes Festessen",
        2894: "Forscher entwickeln Spracherkennung",
        4386: "verantwortungsvolle KI",
        4513: "Rechenleistung für OpenAI",
        5089: "Wo gibt es Schulungen?",
        5143: "Hilfe für blinde Menschen",
    },
}
UNRELATED = [
    "xylophone", "sourdough starter", "volcanic eruptions in Iceland", "how to prune roses", "the offside rule",
    "Zahnwurzelbehandlung", "Fahrradkette ölen", "Wie züchtet man Bienen?", "mittelalterliche Burgen", "Walfang",
]  # fmt: skip
ADVERT = """This episode is brought to you by Harbour Rope, who have been making lines for working boats for ninety
years. Every coil is tested by hand before it leaves the yard, and if one ever lets you down they will replace it free
of charge. Tell them that we sent you, and they will take a tenth off your first order."""


def write_episode(archive: Archive, path: Path) -> Episode:
    transcript, passages = read_dialogue(path)
    chance, words = random.Random(path.stem), list(transcript.words)
    for text in ADVERT.split():
        heard = text if chance.random() > 0.05 else chance.choice(words).text.strip()
        words.append(Word(len(words) * WORD_S, (len(words) + 1) * WORD_S, f" {heard}"))
    passages = [*passages, (len(transcript.words), len(words))]
    turns = tuple(
        Turn(first, end, first * WORD_S, end * WORD_S, "SPEAKER_00") for first, end in passages if end > first
    )
    folder = archive.episode_folder(path.stem)
    TRANSCRIPT.write(folder, Transcript(transcript.language, tuple(words)), "")
    IDENTIFICATION.write(folder, Identification(turns, ()), "")
    if path.stem in QUESTIONS:
        FACTS.write(folder, Facts(), "")  # Only an episode with its facts is embedded.
    return Episode(path.stem, "show", "", path.stem, "")


def report_search(archive: Archive) -> None:
    ranks = []
    for episode_id, questions in QUESTIONS.items():
        for word, question in questions.items():
            found = podfacts.search(question, archive.home, by="meaning", limit=20)
            right = [
                each.episode_id == episode_id and each.start_s <= (word + 1) * WORD_S < each.end_s for each in found
            ]
            ranks.append(right.index(True) + 1 if any(right) else 99)
    within = ", ".join(f"{sum(rank <= top for rank in ranks)} in the first {top}" for top in (1, 5, 20))
    print(f"{len(ranks)} questions: {within}")
    answered = sum(bool(podfacts.search(question, archive.home, by="meaning")) for question in UNRELATED)
    print(f"{len(UNRELATED)} unrelated questions: {answered} found something")


def report_recurrence(archive: Archive) -> None:
    sql = f"""
        SELECT position >= total - {len(ADVERT.split())} AS advert, count(r.episode_id), count(*)
        FROM (SELECT *, count(*) OVER (PARTITION BY episode_id) AS total FROM words) w
        LEFT JOIN recurring r ON w.episode_id = r.episode_id AND w.start_s >= r.start_s AND w.end_s <= r.end_s
        GROUP BY 1 ORDER BY 1"""
    for advert, marked, total in query(archive, sql).rows:
        print(f"Marked as recurring: {marked:,} of {total:,} words of the {'advert' if advert else 'dialogues'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialogues", type=Path)
    parser.add_argument("--home", help="An archive folder to keep, so that a second run embeds nothing.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        archive = Archive.open(arguments.home or folder)
        episodes = tuple(write_episode(archive, path) for path in sorted(arguments.dialogues.glob("*.json")))
        shows = [Show("show", "Dialogues", "", episodes=episodes)]
        publish(archive, shows, {}, embed=False)
        started = time.process_time()
        publish(archive, shows, {})
        ((words,),) = query(archive, "SELECT count(*) FROM words WHERE episode_id IN ?", [list(QUESTIONS)]).rows
        print(f"Embedding and publishing: {(time.process_time() - started) / words * 10_000:.1f} CPU s an hour of talk")
        report_search(archive)
        report_recurrence(archive)


if __name__ == "__main__":
    main()
