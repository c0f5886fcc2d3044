"""Small slips in a model or its claims. Whether one makes a claim false is for the oracle to show."""
import copy
import random
import re
from dataclasses import replace

from regions import fill, random_comparison
from sample import Sample

SWAPS = {">=": [">", "<="], ">": [">=", "<", "!="], "<=": ["<", ">="], "<": ["<=", ">"], "==": [">=", "!="],
         "!=": [">", "=="], "and": ["or"], "or": ["and"], "rising": ["falling"], "falling": ["rising"],
         "min": ["max"], "max": ["min"], "abs": ["", "sign"], "sign": ["abs", ""], "+": ["-"], "-": ["-2*", "-0*"],
         "0": ["1", "(1/2)", "(-1)"], "1": ["0", "2"], "2": ["1", "3"], "3": ["2"]}
KINKS = ["abs(X)", "-X", "max(X, -1)", "min(X, 2)", "X*Y", "X + Y", "Y", "X^3", "X^2"]
JUMPS = ["X + sign(Y)", "X*sign(Y)", "mod(X, 4)", "floor(X)", "X + if(Y == 1, 1, 0)", "X + atan2(0, Y)",
         "X*sqrt(Y^2)/Y", "X + sqrt(max(Y, 0))", "sqrt(max(X, 0))^2"]
# Conditions that hold off a thin set, although the chain rule gives them no value for X < 0.
ALMOST_EVERYWHERE = ["rate(sqrt(max(X, 0)))^2 + 1 > 0", "rate(cbrt(max(X, 0)))^2 >= 0"]


def slipped(text: str, chance: random.Random, sample: Sample, may_jump: bool = True) -> str:
    variables = [*sample.state, "a", "b", "n"]
    tokens = re.findall(r"R\[.{4}\]|[A-Za-z]\w*'?|[<>=!]=|\d+|.", text)
    places = [i for i, token in enumerate(tokens) if token in SWAPS or token in variables]
    if not places:
        return text
    i = chance.choice(places)
    if tokens[i] in SWAPS:
        tokens[i] = chance.choice(SWAPS[tokens[i]])
    else:
        zero = chance.choice(random_comparison(chance, sample.state, ["a", "n"]).zeros(may_jump))
        pattern = chance.choice(KINKS + JUMPS * may_jump + ["X + Z"] * 6)
        tokens[i] = f"({fill(pattern, X=tokens[i], Y=chance.choice(variables + ['t']), Z=zero)})"
    return "".join(tokens)


def with_slipped_claims(sample: Sample, chance: random.Random) -> Sample:
    claims = [replace(each, terms=list(each.terms), is_true=False, failure=None) for each in sample.claims
              if each.kind not in ("symmetry", "jacobi", "integral")]
    for claim in claims:
        i = chance.randrange(len(claim.terms))
        if chance.random() < 0.1 and claim.kind != "invariant":
            harmless = fill(chance.choice(ALMOST_EVERYWHERE), X=chance.choice(sample.state))
            claim.when = f"{claim.when} and {harmless}" if claim.when else harmless
        if claim.when and chance.random() < 0.6:
            claim.when = slipped(claim.when, chance, sample)
        else:
            claim.terms[i] = slipped(claim.terms[i], chance, sample)
    return replace(sample, claims=sample.claims + claims)


def slipped_model(original: Sample, chance: random.Random) -> Sample:
    sample = copy.deepcopy(original)
    sample.claims = [replace(each, is_true=False, failure=None) for each in sample.claims]
    surface = chance.choice(sample.surfaces)
    parts = ["level"] * (not surface.is_clock) + ["map", "map", "map", "motion"] + ["guard"] * 3 * bool(surface.guard)
    parts += ["force"] * 2 * bool(sample.forces)
    part = chance.choice(parts + ["given"] * bool(surface.given) + ["assumption"] * (len(sample.assumptions) - 1))
    if part in ("level", "guard", "given"):
        setattr(surface, part, slipped(getattr(surface, part), chance, sample, may_jump=part != "level"))
    elif part == "assumption":
        i = chance.randrange(1, len(sample.assumptions))
        sample.assumptions[i] = slipped(sample.assumptions[i], chance, sample)
    elif part == "force":
        name = chance.choice(list(sample.forces))
        sample.forces[name] += " + " + slipped("a", chance, sample, may_jump=False) + " - a"
    elif part == "map" and surface.restitution:
        surface.restitution = fill("E*(2 + K)/2", E=surface.restitution, K=chance.choice(["sign(y)", "abs(x)", "a^2"]))
    elif part == "map":
        name = chance.choice(list(surface.images))
        surface.images[name] = slipped(surface.images[name], chance, sample)
    elif sample.flow:
        name = chance.choice(list(sample.flow))
        sample.flow[name] = slipped(sample.flow[name], chance, sample, may_jump=False)
    elif sample.bracket and chance.random() < 0.7:
        sample.bracket["y", "py"] = f"1 + {slipped('0*y + y', chance, sample, may_jump=False)}"
    else:
        sample.generator = slipped(sample.generator, chance, sample, may_jump=False)
    return sample
