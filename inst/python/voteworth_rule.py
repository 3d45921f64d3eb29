"""Applies a fit or cascade that export_rule() wrote in the R package voteworth.

    rule = Rule.load("rule.json")
    rule.decide({"a": "pass", "b": "fail"})  # a list is one voter's repeats
    rule.run(ask)  # calls ask(voter) for each vote that is needed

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
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Union

Answer = Union[str, float, bool, None]
Reply = Union[Answer, "list[Answer]"]
Spec = dict[str, Any]
# A class by its place, a score by its value, and any other answer by its key.
Vote = tuple[int, float, str]

ROUNDING = 1 - 1e-10
DECORATIONS = re.compile(
    r"\*(.+)\*|`(.+)`|\"(.+)\"|'(.+)'|\u201c(.+)\u201d"
    r"|\[\[([^],\[]+)\]\]|\(([a-z])\)|\[([a-z])\]|(.*[^.])\."
)
NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?")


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
    probability: float | None = None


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


def fold_label(label: str) -> str:
    """The key that the spellings of one class share."""
    key = unicodedata.normalize("NFC", unicodedata.normalize("NFD", label).casefold())
    for _ in range(6):
        if found := DECORATIONS.fullmatch(key):
            key = "".join(found.groups(""))
    key = re.sub(r"^(-?)\.([0-9]+)$", r"\g<1>0.\2", key)
    if re.fullmatch(r"-?[0-9]+\.[0-9]*", key):
        key = key.rstrip("0").rstrip(".")
    return {"false": "0", "true": "1"}.get(key, key)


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
    n_classes = len(rule["intercept"])
    rows = [own["table"][vote[0]] for own, vote in cast if vote[0] < n_classes]
    totals = [sum(column) for column in zip(rule["intercept"], *rows)]
    scores: dict[Vote, float] = {(at, 0, ""): total for at, total in enumerate(totals)}
    unseen = add_up((v, max(own["weight"], 0)) for own, v in cast if v not in scores)
    scores.update({vote: min(totals) + weight for vote, weight in unseen.items()})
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


class Rule:
    """A fit or a cascade. It keeps no state, so threads can share it."""

    def __init__(self, spec: Spec) -> None:
        if (spec.get("format"), spec.get("version")) != ("voteworth-rule", 1):
            raise ValueError("This is no voteworth rule of format version 1.")
        self.spec = spec
        self.unused: list[str] = spec["unused"]
        encoding = spec["encoding"]
        self.kind: str = encoding["kind"]
        self.repeats: str = encoding["repeats"]
        self.classes: list[Answer] = encoding["classes"]
        self.labels = [clean_label(own) for own in self.classes]
        self.keys = [fold_label(label) for label in self.labels]
        self.abstain = {self._key(label) for label in encoding["abstain"]}
        self.steps: list[Spec] = spec.get("cascade", [])
        self.voters = list((self.steps or [spec])[-1]["rule"]["voters"])

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Rule:
        return cls(json.loads(Path(path).read_text(encoding="utf-8")))

    def decide(
        self,
        votes: Mapping[str, Reply],
        *,
        threshold: float = 0,
        abstain_on_ties: bool = False,
        level: float = 0.95,
    ) -> Verdict:
        """The verdict on one item. `level` is that of a score's interval."""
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
        threshold: float = 0,
        abstain_on_ties: bool = False,
        level: float = 0.95,
    ) -> Verdict:
        """As decide(), asking for the votes. `ask` returns None for no vote."""
        given: dict[Vote, Answer] = {}
        votes: dict[str, Vote] = {}
        verdict = Verdict()
        for n_asked, step in enumerate(self.steps, 1):
            if vote := self._settle(ask(step["voter"]), given):
                votes[step["voter"]] = vote
                verdict = self._apply(step["rule"], votes, given, level)
                if chosen := self._encode(verdict.answer):
                    chances = confidences(step["calibration"], votes)
                    verdict = replace(verdict, probability=chances.get(chosen, 0.0))
            cost = sum(own["cost"] for own in self.steps[:n_asked])
            verdict = replace(verdict, n_asked=n_asked, cost=cost)
            is_sure = (verdict.confidence or 0) >= step["stop_at"] * ROUNDING
            if vote and is_sure and self._is_known(verdict.answer):
                break
        if not self.steps:
            replies = {voter: self._settle(ask(voter), given) for voter in self.voters}
            votes = {voter: vote for voter, vote in replies.items() if vote}
            verdict = self._apply(self.spec["rule"], votes, given, level)
        if verdict.tied and abstain_on_ties:
            return replace(verdict, answer=None, confidence=None, probability=None)
        sureness = verdict.probability if self.steps else verdict.confidence
        if sureness is None or threshold <= 0:
            return verdict
        passes = sureness >= threshold * ROUNDING and self._is_known(verdict.answer)
        return verdict if passes else replace(verdict, answer=None)

    def _is_known(self, answer: Answer) -> bool:
        return self.kind == "open" or clean_label(answer) in self.labels

    def _key(self, label: str) -> str:
        return label if self.kind == "open" else fold_label(label)

    def _repeats_as_voters(self, votes: Mapping[str, Reply]) -> dict[str, Reply]:
        named: dict[str, Reply] = {}
        for voter, reply in votes.items():
            for turn, answer in enumerate(as_list(reply)):
                is_plain = turn == 0 and voter in self.voters
                named[voter if is_plain else f"{voter}.{turn + 1}"] = answer
        return named

    def _settle(self, reply: Reply, given: dict[Vote, Answer]) -> Vote | None:
        """One voter's vote. `given` learns how each vote was written."""
        answers = as_list(reply)
        if len(answers) > 1 and self.repeats in ("error", "voters"):
            raise ValueError(f"One voter gave several answers: {answers}.")
        votes = []
        for answer in answers:
            if vote := self._encode(answer):
                votes.append(vote)
                text = isinstance(answer, str)
                given.setdefault(vote, clean_label(answer) if text else answer)
        if not votes or (self.repeats == "agree" and len(set(votes)) > 1):
            return None
        return votes[-1 if self.repeats == "last" else 0]

    def _encode(self, answer: Answer) -> Vote | None:
        label = clean_label(answer)
        key = self._key(label)
        if answer is None or not label or key in self.abstain:
            return None
        if label in self.labels:
            return (self.labels.index(label), 0, "")
        if key in self.keys:
            return (self.keys.index(key), 0, "")
        if self.kind != "score":
            return (len(self.classes), 0, key)
        number = key.replace(",", ".")
        if not NUMBER.fullmatch(number):
            raise ValueError(f"{answer!r} is no score.")
        return (0, float(number if isinstance(answer, str) else answer), "")

    def _apply(
        self,
        rule: Spec,
        votes: dict[str, Vote],
        given: dict[Vote, Answer],
        level: float,
    ) -> Verdict:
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
        is_class = first[0] < len(self.classes)
        answer = self.classes[first[0]] if is_class else given[first]
        return Verdict(answer, scores[first], n_votes=len(votes), tied=len(best) > 1)


if __name__ == "__main__":
    loaded = Rule.load(sys.argv[1])
    for line in sys.stdin.buffer:
        print(json.dumps(asdict(loaded.decide(json.loads(line)))))
