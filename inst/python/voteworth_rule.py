"""Applies a fit or cascade that export_rule() wrote in the R package voteworth.

    rule = Rule.load("rule.json")
    rule.decide({"a": "pass", "b": "fail"})  # a list is one voter's repeats
    rule.run(ask)  # calls ask(voter) for each vote that is needed

Both keep the promise that the file holds: a verdict that it doesn't cover has
no answer.

As a program, it reads an object of votes on each line and writes its verdict:

    python3 voteworth_rule.py rule.json < votes.jsonl

In R, help("voteworth-rule-format") defines the file. MIT licence.
"""

from __future__ import annotations

import bisect
import json
import math
import re
import sys
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Union

Answer = Union[str, float, bool, None]
Reply = Union[Answer, "list[Answer]"]
Spec = dict[str, Any]
# A class by its place, a score by its value, and an open answer by its label.
Vote = tuple[int, float, str]

ROUNDING = 1 - 1e-10
DECORATIONS = re.compile(
    r"\*(.+)\*|`(.+)`|\"(.+)\"|'(.+)'|\u201c(.+)\u201d"
    r"|\[\[([^],\[]+)\]\]|\(([a-z])\)|\[([a-z])\]|(.*[^.])\."
)
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?")
DECIMAL_COMMA = re.compile(r"[-+]?[0-9]*,[0-9]+(e[-+]?[0-9]+)?")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")


@dataclass(frozen=True)
class Verdict:
    """The columns of predict() for one item, with None for NA."""

    answer: Answer = None
    confidence: float | None = None
    lower: float | None = None
    upper: float | None = None
    n_votes: int = 0
    tied: bool = False
    n_asked: int | None = None
    cost: float | None = None
    agreement: float | None = None
    # Answers that were taken for no vote, though the rule doesn't list them so.
    n_unusable: int = 0


@dataclass
class Ballot:
    """What the voters asked so far have said about one item."""

    votes: dict[str, Vote] = field(default_factory=dict)
    # How each vote was written.
    given: dict[Vote, Answer] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    n_unusable: int = 0


def as_list(reply: Reply) -> list[Answer]:
    return reply if isinstance(reply, list) else [reply]


def clean_label(answer: Answer) -> str:
    """The answer as text, which is empty for a missing one."""
    if answer is None or (isinstance(answer, float) and math.isnan(answer)):
        return ""
    if isinstance(answer, bool):
        return str(answer).upper()
    if not isinstance(answer, str):
        return str(int(answer)) if float(answer).is_integer() else f"{answer:.15g}"
    text = unicodedata.normalize("NFC", answer)
    return text.replace("\u00a0", " ").replace("\u2212", "-").strip(" \t\n\v\f\r")


def fold_case(label: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", label).casefold())


def undecorate(text: str) -> str:
    for _ in range(6):
        if found := DECORATIONS.fullmatch(text):
            text = "".join(found.groups(""))
    return text


def plain_number(text: str) -> float:
    if NUMBER.fullmatch(text):
        return float(text)
    return {"false": 0.0, "true": 1.0}.get(text, math.nan)


def fold_label(label: str) -> str:
    """The key that the spellings of one class share."""
    key = undecorate(fold_case(label).translate(FULL_WIDTH))
    number = plain_number(key)
    return clean_label(number) if abs(number) < 1e15 else key


def parse_number(answer: Answer) -> float:
    """NaN for what is no number, or could be two, as "1,000" could."""
    if isinstance(answer, (int, float)):
        return float(answer)
    text = undecorate(fold_case(clean_label(answer)))
    is_decimal = bool(DECIMAL_COMMA.fullmatch(text))
    if is_decimal != bool(THOUSANDS.fullmatch(text)):
        text = text.replace(",", "." if is_decimal else "")
    return plain_number(text)


def interpolate(x: list[float], y: list[float], at: float) -> float:
    right = bisect.bisect_right(x, at)
    if right in (0, len(x)):
        return y[max(right - 1, 0)]
    part = (at - x[right - 1]) / (x[right] - x[right - 1])
    return y[right - 1] + part * (y[right] - y[right - 1])


def add_up(terms: Iterable[tuple[Vote, float]]) -> dict[Vote, float]:
    totals: dict[Vote, float] = {}
    for vote, term in terms:
        totals[vote] = totals.get(vote, 0) + term
    return totals


def softmax(scores: dict[Vote, float], rest: float = -math.inf) -> dict[Vote, float]:
    top = max(rest, *scores.values())
    total = sum(math.exp(score - top) for score in (rest, *scores.values()))
    return {vote: math.exp(score - top) / total for vote, score in scores.items()}


def table_scores(rule: Spec, cast: list[tuple[Spec, Vote]]) -> dict[Vote, float]:
    rows = [own["table"][vote[0]] for own, vote in cast]
    totals = [sum(column) for column in zip(rule["intercept"], *rows)]
    scores: dict[Vote, float] = {(at, 0, ""): total for at, total in enumerate(totals)}
    first = cast[0][1]
    if rule["keep_unanimous"] and all(vote == first for _, vote in cast):
        scores[first] = max(s + 1e-6 * (vote != first) for vote, s in scores.items())
    return scores


def confidences(rule: Spec, votes: dict[str, Vote]) -> dict[Vote, float]:
    cast = [(rule["voters"][voter], vote) for voter, vote in votes.items()]
    if rule["form"] == "table":
        return softmax(table_scores(rule, cast))
    if rule["form"] == "softmax":
        return softmax(add_up((v, own["weight"]) for own, v in cast), rule["none"])
    totals = add_up(
        (vote, own["weight"] * dict(enumerate(own.get("lean", []))).get(vote[0], 1))
        for own, vote in cast
        if own["weight"] > 0
    )
    return {vote: total / sum(totals.values()) for vote, total in totals.items()}


def estimate(rule: Spec, votes: dict[str, Vote], level: float) -> Verdict:
    cast = [(rule["voters"][voter], vote) for voter, vote in votes.items()]
    present = rule["base"] + sum(own["share"] for own, _ in cast)
    if present <= 0:
        return Verdict(n_votes=len(cast))
    score = sum(
        own["weight"] * interpolate(own["knot_vote"], own["knot_score"], vote[1])
        for own, vote in cast
    )

    def link(name: str) -> float:
        return interpolate(rule["link_score"], rule[name], score / present)

    def clamp(value: float) -> float:
        return float(min(max(value, rule["limits"][0]), rule["limits"][1]))

    answer = clamp(link("link_answer"))
    if "interval_width" not in rule:
        return Verdict(answer, n_votes=len(cast))
    gaps = rule["gap_variance"] * max(1 / present - 1, 0)
    reach = math.sqrt(link("link_spread") ** 2 + gaps) * interpolate(
        rule["interval_level"], rule["interval_width"], level
    )
    lower, upper = clamp(answer - reach), clamp(answer + reach)
    return Verdict(answer, lower=lower, upper=upper, n_votes=len(cast))


def reaches(value: float | None, least: float) -> bool:
    return value is not None and value >= least * ROUNDING


class Rule:
    """A fit or a cascade. It keeps no state, so threads can share it."""

    def __init__(self, spec: Spec) -> None:
        if spec.get("format") != "voteworth-rule" or spec.get("version") not in (1, 2):
            raise ValueError("This is no voteworth rule of format version 1 or 2.")
        self.spec = spec
        self.unused: list[str] = spec["unused"]
        encoding = spec["encoding"]
        self.kind: str = encoding["kind"]
        self.repeats: str = encoding["repeats"]
        self.classes: list[Answer] = encoding["classes"]
        self.labels = [clean_label(own) for own in self.classes]
        self.keys = [fold_label(label) for label in self.labels]
        self.abstain = {self._key(label) for label in encoding["abstain"]}
        self.failure = re.compile(encoding.get("failure", "(?!)"))
        numbers = [parse_number(label) for label in encoding["abstain"]]
        self.no_scores = {number for number in numbers if not math.isnan(number)}
        self.steps: list[Spec] = spec.get("cascade", [])
        self.rule: Spec = (self.steps or [spec])[-1]["rule"]
        self.voters = list(self.rule["voters"])
        self.promise: Spec = spec.get("promise", {"threshold": 0, "classes": []})
        self.reliance: Spec = spec.get("reliance", {"odds": True, "slack": 0})

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Rule:
        return cls(json.loads(Path(path).read_text(encoding="utf-8")))

    def decide(
        self,
        votes: Mapping[str, Reply],
        *,
        threshold: float | None = None,
        abstain_on_ties: bool = True,
        level: float = 0.95,
    ) -> Verdict:
        """The verdict on one item.

        `threshold` replaces the file's promise, and 0 gives every verdict.
        `level` is that of a score's interval.
        """
        if self.repeats == "voters":
            votes = self._repeats_as_voters(votes)
        if votes and not any(voter in votes for voter in self.voters):
            raise ValueError(f"None of the rule's voters is among {list(votes)}.")
        if unknown := sorted(set(votes).difference(self.voters, self.unused)):
            warnings.warn(f"Left out voters the fit never saw: {unknown}", stacklevel=2)
        return self.run(
            votes.get, threshold=threshold, abstain_on_ties=abstain_on_ties, level=level
        )

    def run(
        self,
        ask: Callable[[str], Reply],
        *,
        threshold: float | None = None,
        abstain_on_ties: bool = True,
        level: float = 0.95,
    ) -> Verdict:
        """As decide(), asking for the votes. `ask` returns None for no vote."""
        promise = self.promise
        if threshold is not None:
            promise = {"threshold": threshold, "classes": []}
        binds = promise["threshold"] > 0 or promise["classes"]
        if binds and self.kind == "score" and self.rule["limits"] != [0, 1]:
            raise ValueError("On scores, a threshold needs gold of 0 and 1.")
        ballot = Ballot()
        if self.steps:
            verdict = self._run_cascade(ask, ballot, level)
        else:
            for voter in self.voters:
                self._take(voter, ask(voter), ballot)
            verdict = self._apply(self.rule, ballot, level)
        verdict = replace(verdict, n_unusable=ballot.n_unusable)
        if verdict.tied and abstain_on_ties:
            return replace(verdict, answer=None, confidence=None, agreement=None)
        if binds and not self._is_promised(verdict, ballot, promise):
            return replace(verdict, answer=None)
        return verdict

    def _run_cascade(
        self, ask: Callable[[str], Reply], ballot: Ballot, level: float
    ) -> Verdict:
        verdict = Verdict()
        cost = 0.0
        for n_asked, step in enumerate(self.steps, 1):
            voted = self._take(step["voter"], ask(step["voter"]), ballot)
            if voted:
                verdict = self._apply(step["rule"], ballot, level)
            if voted and (chosen := self._encode(verdict.answer)):
                chance = confidences(step["calibration"], ballot.votes).get(chosen, 0.0)
                verdict = replace(
                    verdict, agreement=verdict.confidence, confidence=chance
                )
            cost += step["cost"]
            verdict = replace(verdict, n_asked=n_asked, cost=cost)
            if voted and self._settles(verdict, ballot, step):
                break
        return verdict

    def _settles(self, verdict: Verdict, ballot: Ballot, step: Spec) -> bool:
        confidence = verdict.confidence or 0
        is_hopeless = not reaches(confidence, step.get("give_up_at", 0))
        if is_hopeless and self._excess(ballot) == 0:
            return True
        return reaches(verdict.agreement, step["stop_at"]) and reaches(
            self._assured(confidence, ballot), step.get("release_at", 0)
        )

    def _excess(self, ballot: Ballot) -> float:
        """The sway of the missing voters, beyond what is usual."""
        n_asked = len(ballot.votes) + len(ballot.missing)
        sway = (self.steps[n_asked - 1] if self.steps else self.spec).get("sway", {})
        lack = sum(sway.get(voter, 0) for voter in ballot.missing)
        return float(max(lack - self.reliance["slack"], 0))

    def _assured(self, confidence: float, ballot: Ballot) -> float:
        """What would be left had the missing voters voted against the verdict."""
        excess = self._excess(ballot)
        if not self.reliance["odds"]:
            return confidence * (1 - excess)
        against = (1 - confidence) * math.exp(min(excess, 700))
        return confidence / (confidence + against)

    def _is_promised(self, verdict: Verdict, ballot: Ballot, promise: Spec) -> bool:
        answer, confidence, tied = verdict.answer, verdict.confidence, verdict.tied
        if self.kind == "score" and isinstance(answer, float):
            confidence, tied = max(answer, 1 - answer), answer == 0.5
            answer = int(answer > 0.5)
        return (
            confidence is not None
            and not tied
            and (not promise["classes"] or clean_label(answer) in promise["classes"])
            and reaches(self._assured(confidence, ballot), promise["threshold"])
        )

    def _key(self, label: str) -> str:
        return label if self.kind == "open" else fold_label(label)

    def _repeats_as_voters(self, votes: Mapping[str, Reply]) -> dict[str, Reply]:
        named: dict[str, Reply] = {}
        for voter, reply in votes.items():
            for turn, answer in enumerate(as_list(reply)):
                is_plain = turn == 0 and voter in self.voters
                named[voter if is_plain else f"{voter}.{turn + 1}"] = answer
        return named

    def _take(self, voter: str, reply: Reply, ballot: Ballot) -> bool:
        """Adds one voter's vote to the ballot, and says whether it gave one."""
        answers = as_list(reply)
        if len(answers) > 1 and self.repeats in ("error", "voters"):
            raise ValueError(f"One voter gave several answers: {answers}.")
        votes = []
        for answer in filter(self._is_meant, answers):
            if vote := self._encode(answer):
                votes.append(vote)
                text = isinstance(answer, str)
                ballot.given.setdefault(vote, clean_label(answer) if text else answer)
            else:
                ballot.n_unusable += 1
        if votes and (self.repeats != "agree" or len(set(votes)) == 1):
            vote = votes[-1 if self.repeats == "last" else 0]
            least, most = self.rule["voters"][voter].get("scale", (-math.inf, math.inf))
            if least <= vote[1] <= most:
                ballot.votes[voter] = vote
                return True
            ballot.n_unusable += 1
        ballot.missing.append(voter)
        return False

    def _is_meant(self, answer: Answer) -> bool:
        """False for a missing answer, and for one that stands for no vote."""
        label = clean_label(answer)
        if self.kind == "score" and parse_number(answer) in self.no_scores:
            return False
        return bool(label) and self._key(label) not in self.abstain

    def _encode(self, answer: Answer) -> Vote | None:
        if self.kind == "score":
            number = parse_number(answer)
            return (0, number, "") if math.isfinite(number) else None
        label = clean_label(answer)
        if self.kind == "open":
            words = re.sub(r"[\W_]+", " ", label.casefold()).strip()
            return (0, 0, label) if label and not self.failure.match(words) else None
        for known, own in ((self.labels, label), (self.keys, fold_label(label))):
            if own in known:
                return (known.index(own), 0, "")
        return None

    def _apply(self, rule: Spec, ballot: Ballot, level: float) -> Verdict:
        votes, given = ballot.votes, ballot.given
        if votes and rule["form"] == "score":
            return estimate(rule, votes, level)
        scores = confidences(rule, votes) if votes else {}
        if not scores:
            return Verdict(n_votes=len(votes))
        top = max(scores.values())
        best = [vote for vote, own in scores.items() if own >= top * ROUNDING]
        as_text = any(isinstance(answer, str) for answer in given.values())

        def tie_order(vote: Vote) -> tuple[int, Any]:
            answer = given.get(vote)
            return vote[0], clean_label(answer) if as_text else answer

        first = min(best, key=tie_order)
        answer = self.classes[first[0]] if self.classes else given[first]
        return Verdict(answer, scores[first], n_votes=len(votes), tied=len(best) > 1)


if __name__ == "__main__":
    loaded = Rule.load(sys.argv[1])
    for line in sys.stdin.buffer:
        print(json.dumps(asdict(loaded.decide(json.loads(line)))))
