"""The words of the demo show. Its people are fictional, and synthetic voices speak for them."""

NORA, TOM, ALICE = "Nora Bennett", "Tom Fletcher", "Alice Morgan"

# In rhasspy/piper-voices. All three were trained on public-domain recordings.
VOICES = {
    NORA: "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    TOM: "en/en_US/john/medium/en_US-john-medium.onnx",
    ALICE: "en/en_GB/cori/high/en_GB-cori-high.onnx",
}

EPISODES = {
    "lighthouses": [
        (NORA, "Welcome to Signals, a show about how messages travel. I'm Nora Bennett."),
        (TOM, "And I'm Tom Fletcher. Today we are talking about lighthouses. Where do we begin?"),
        (
            NORA,
            "We begin in Egypt. The lighthouse of Alexandria was about one hundred meters tall. "
            "It guided ships for more than a thousand years. "
            "Earthquakes finally destroyed the tower in the Middle Ages.",
        ),
        (
            TOM,
            "That is a long career. The next big step came much later. "
            "A French engineer invented a thin glass lens that throws light twenty miles out to sea. "
            "I think that lens saved more lives than any lifeboat.",
        ),
        (NORA, "You have seen one up close, haven't you?"),
        (
            TOM,
            "Yes, many times. I grew up in Scotland, right next to a lighthouse. "
            "My grandfather cleaned the lamp every morning for thirty years.",
        ),
        (
            NORA,
            "What a job. One famous tower near Edinburgh stands on a reef that floods twice a day. "
            "The workers could only build for about two hours each day.",
        ),
        (
            TOM,
            "And nobody lives out there now. Every lighthouse in Scotland is automatic today. "
            "I believe ships will still need lighthouses in fifty years, because satellites can fail.",
        ),
        (NORA, "I hope so. I recommend the lighthouse museum in Scotland to every listener. See you next week."),
    ],
    "cables": [
        (TOM, "Welcome back to the show. This week we go to the bottom of the ocean, and we have a guest."),
        (
            ALICE,
            "Hello, and thank you for having me. My name is Alice Morgan. "
            "I repair ocean cables for a living. I worked for British Telecom for twelve years.",
        ),
        (
            NORA,
            "It is lovely to have you here. Most people imagine that the internet travels by satellite. Is that true?",
        ),
        (
            ALICE,
            "Not at all. Undersea cables carry almost all of the data between continents. "
            "A deep sea cable is about as thick as a garden hose.",
        ),
        (
            TOM,
            "And the idea is very old. The first Atlantic telegraph cable connected Ireland and Canada. "
            "It stopped working after only three weeks.",
        ),
        (
            NORA,
            "Queen Victoria sent a greeting to the American president over that cable. "
            "Her message took sixteen hours to arrive. So what breaks a cable today? Is it sharks?",
        ),
        (
            ALICE,
            "Everyone asks me that. Modern cables are almost never damaged by animals. "
            "Fishing boats and anchors cause most of the faults. I think the world needs far more repair ships.",
        ),
        (TOM, "That is a surprise to me. Will you come back next week and tell us how a repair works?"),
        (NORA, "Please do. That is all for today, and thank you for listening."),
    ],
    "repairs": [
        (TOM, "Welcome to the show. Our guest from last week is back. How do you find a broken cable in the dark?"),
        (
            ALICE,
            "It is quite simple. Engineers send a flash of light down the fiber and measure the echo. "
            "The delay tells them the distance to the break.",
        ),
        (
            TOM,
            "That is clever. Google owns several cables between America and Europe. "
            "Each glass fiber is about as thin as a human hair. What happens when your ship arrives?",
        ),
        (
            ALICE,
            "The crew drags a hook across the sea floor and lifts the cable on board. "
            "A typical repair takes about two weeks. I once spent forty days on a ship near Iceland.",
        ),
        (
            TOM,
            "I would not last a day out there. An earthquake near Taiwan broke several cables in one night. "
            "The repairs took about seven weeks.",
        ),
        (
            ALICE,
            "I remember it well. I think every island nation should have at least two cables. "
            "Satellites will not replace cables in my lifetime.",
        ),
        (TOM, "That is a good place to stop. Thank you for coming, and thanks to everyone for listening."),
    ],
}
