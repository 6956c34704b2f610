"""The window's words, explained for someone who has never been in a cab."""

import re
from typing import NamedTuple


class Explanation(NamedTuple):
    title: str
    text: str


TERMS = {
    # Signals.
    "Signal": "A light beside the line that says how much of the track ahead is clear.",
    "Aspect": "What a signal shows: green, double yellow, yellow or red.",
    "Red": "Stop before this signal. Passing it is the gravest mistake that a driver can make.",
    "Yellow": "Slow down now: the next signal is red.",
    "Double yellow": "Get ready to slow down: the signal after the next one is red.",
    "Green": "The line ahead is clear, so the train may run at the speed limit.",
    "Dark signal": "A signal whose lamp has failed. It counts as red.",
    "Passed at danger": "The railway's words for running past a red signal.",
    "Misread": "The driver takes the signal to show something that it does not.",
    "Route indicator": "White lights above a signal, lit when the train will turn off at points.",
    # Protection.
    "AWS": "The Automatic Warning System. Before each signal it rings a bell for green, or sounds "
    "a horn for anything else. Unless the driver answers the horn, it stops the train.",
    "Horn": "The warning that the next signal is not green. The driver must answer it at once "
    "with the AWS button, or the emergency brake comes on.",
    "Sunflower": "A yellow and black dial that reminds the driver of a horn that they answered.",
    "Magnet": "The part of the warning system that lies between the rails before each signal.",
    "TPWS": "The Train Protection and Warning System. It brakes a train that nears a red too fast.",
    "Vigilance alarm": "It sounds after a minute with no control moved, and stops the train "
    "unless the driver responds.",
    # Controls.
    "Throttle": "The control that makes the motors pull. Using it costs energy.",
    "Brake": "The everyday brake. A train needs hundreds of metres to stop, even with all of it.",
    "Emergency brake": "The hardest braking there is. It stays on until the train stands.",
    "Handle": "Throttle and brake as one lever, with coasting in the middle.",
    "Notch": "One step of a lever.",
    "Coasting": "Rolling with neither throttle nor brake. A train loses little speed that way, "
    "so it saves energy.",
    "Speedometer": "The needle is the train's speed, and the number in the red ring is the limit.",
    "Brake force": "How hard the brakes are really gripping. It lags behind the lever, because air "
    "takes time to fill them.",
    "Braking advice": "Green arrows show how much brake would stop the train in the right place.",
    "Lever pointers": "White pointers show what the driver is asking for. The lever shows what the "
    "train gets, which is throttle less brake, once the hand has moved.",
    "Overspeed": "The train is going faster than the speed limit.",
    "Doors": "They are open at a station, and the train cannot move until they close.",
    "Next stop": "The next station, and the distance to the mark on its platform.",
    # The line.
    "Lower limit": "The next drop in the speed limit. The train must have slowed before its board.",
    "Failed magnet": "This magnet is broken, so no bell or horn warns of the signal after it.",
    "Temporary limit": "A low speed limit for works on the line, which the driver learns of only "
    "from its yellow-green boards.",
    "Obstruction": "Something on the line. The train must stop short of it until it is taken away.",
    "Fog bank": "A stretch of fog. Its figure is how far the driver can see in it.",
    "Call": "A second task that competes with driving. The driver answers each lamp, or each radio "
    "call that gives the train's own number.",
    "Loop": "A second track beside the line, on which one train can be passed by another.",
    "Junction": "A place where another line branches off.",
    "Train ahead": "The train in front. Signals turn red behind it, which keeps trains apart.",
    "Speed graph": "The blue line is the train's speed so far, under the steps of the limit.",
    "Route map": "The whole journey, with a ring for each station and a dot for the train.",
    "Speed limit": "The fastest that the train may go here. A lower one holds from its board "
    "until the rear of the train has left it.",
    "Gradient": "How steeply the line climbs or falls. A train stops sooner uphill.",
    "Stop board": "The mark on a platform where the front of the train should come to rest.",
    "Stop gauge": "How far the front of the train is from the mark on the platform.",
    "Dwell": "The time for which a train stands at a station.",
    "Timetable": "When the train is due at each station. It allows a little time to spare.",
    "Terminus": "The last station, where the line ends.",
    "Buffer stop": "The barrier at the end of the line. Hitting it is a crash.",
    "Adhesion": "The wheels' grip on the rails. Rain and fallen leaves make braking weaker.",
    # The driver.
    "Attention": "How hard the driver is watching the line. More of it means fewer signals "
    "misread, and is more tiring.",
    "Fatigue": "Tiredness, which grows with time and effort and dulls attention. A station stop "
    "relieves it.",
    "Stress": "It jumps at an incident, grows while the train is late, and fades with time.",
    "Workload": "How much the driver has to deal with at once: signals, the horn, a stop, fog.",
    "Sleepiness": "The need for sleep, which depends on the hour and on the time spent awake.",
    "Look": "Like a person, this driver glances at the signal only now and then. A white dot is a "
    "look, and a red dot is one that failed and saw only what was expected.",
    "Belief": "What the driver thinks that the next signal shows. It lasts until the next look.",
    "Reaction time": "The delay between deciding and doing. The white line is the decision, and "
    "the blue throttle and yellow brake follow it. Sleepiness and overload lengthen the delay.",
    "Microsleep": "A few seconds of sleep at the controls.",
    # Results.
    "Score": "Points out of 100 for one run.",
    "Clean run": "Every stop made, no red passed, no horn missed, and never 10 km/h too fast.",
    "Ghost": "Another run on the same journey, shown as a violet train.",
    "Reference driver": "A driver made of written rules, to measure the others against.",
    # Evolution.
    "Generation": "One round of evolution: every driver drives, and the best have offspring.",
    "Champion": "The driver that has done best so far, on routes kept apart for that contest.",
    "Fitness": "The mark that decides which drivers breed. Unlike the score, it tells a bad "
    "driver from a worse one.",
    "Species": "A family of similar brains. Each competes within its family, which gives a new "
    "idea time to improve.",
    "Link": "A wire from one node to another. Its weight says how strongly the first raises or "
    "lowers the second.",
    "Hidden node": "A node between the sensors and the controls, which combines what it is sent.",
}

_BY_FOLDED_NAME = {term.lower(): term for term in TERMS}
_LONGEST_FIRST = "|".join(sorted(TERMS, key=len, reverse=True))
_ANY_TERM = re.compile(rf"\b({_LONGEST_FIRST})(?:s|es)?\b", re.IGNORECASE)


def explain(term: str) -> Explanation:
    return Explanation(term, TERMS[term])


def terms_in(words: str) -> list[Explanation]:
    """Each term that some words use, in their order."""
    found = (_BY_FOLDED_NAME.get(match.lower()) for match in _ANY_TERM.findall(words))
    return [explain(term) for term in dict.fromkeys(found) if term]
