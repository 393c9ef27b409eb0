"""Scores MiniWoB++ pages by their own reward.

python -m benchmarks.miniwob                      the tools' reach: fixed policies on 30 pages
python -m benchmarks.miniwob --no-accessibility   the same from pixels alone
python -m benchmarks.miniwob --agent --all        an agent's score, with the model that your keys select
"""

import argparse
import time
from contextlib import closing

from benchmarks.miniwob.episodes import Episodes
from benchmarks.miniwob.hands import Hands, Stuck
from benchmarks.miniwob.policies import POLICIES
from truehand import settings
from truehand.agent.loop import Options, Run

# What a policy raises when the page is not as it expects.
_MISSES = (Stuck, LookupError, StopIteration, ValueError, AttributeError, TypeError)


def arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", help="default: the 30 that have a policy")
    parser.add_argument("--all", action="store_true", help="every page; needs --agent")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=100, help="the policies were written on seeds under 100")
    parser.add_argument("--no-accessibility", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="show the calls of each failed episode")
    parser.add_argument("--agent", action="store_true", help="give each instruction to the agent")
    for flag in ("--pipeline", "--provider", "--model", "--base-url", "--pointer"):
        parser.add_argument(flag)
    chosen = parser.parse_args()
    if not chosen.agent and (chosen.all or set(chosen.pages) - POLICIES.keys()):
        parser.error(f"without --agent, the pages are: {', '.join(POLICIES)}")
    return chosen


def play(episodes, page, seed, *, agent):
    """The reward, and what happened."""
    task = episodes.begin(page, seed)
    if agent:
        report = Run(f"On the page that is open: {task}", episodes.session, Options()).execute()
        return episodes.reward(), [task, f"{report.status}: {report.message}"]
    hands = Hands(episodes.session)
    try:
        POLICIES[page](hands, task)
    except _MISSES as error:
        hands.log.append(repr(error))
    return episodes.reward(), [task, *hands.log]


def main():
    chosen = arguments()
    model = {name: getattr(chosen, name) for name in ("pipeline", "provider", "model", "base_url", "pointer")}
    # The pages' Delete and Book buttons are make-believe.
    config = settings.load(accept=True, approve="allow", **model)
    won = played = 0
    with closing(Episodes(config, accessibility=not chosen.no_accessibility)) as episodes:
        every = sorted(path.stem for path in (episodes.pages / "miniwob").glob("*.html"))
        for page in every if chosen.all else chosen.pages or POLICIES:
            start, wins = time.monotonic(), 0
            for seed in range(chosen.first_seed, chosen.first_seed + chosen.seeds):
                reward, story = play(episodes, page, seed, agent=chosen.agent)
                # Partial credit is a miss.
                wins += reward == 1
                if reward != 1 and chosen.verbose:
                    print(f"--- {page}, seed {seed}, reward {reward}", story[0], *story[1:][-4:], sep="\n")
            print(
                f"{page:<24}{wins}/{chosen.seeds}  {(time.monotonic() - start) / chosen.seeds:5.1f} s each", flush=True
            )
            won, played = won + wins, played + chosen.seeds
    target = "" if chosen.agent else f" (target {80 if chosen.no_accessibility else 95}%)"
    print(f"{'Agent' if chosen.agent else 'Tool reach'}: {won} of {played}, {won / played:.1%}{target}")


main()
