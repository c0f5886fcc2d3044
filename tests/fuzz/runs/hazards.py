"""Functions of u that mislead an integrator, each as a model spells it and as a formula that is safe to evaluate."""
# SymPy has no type annotations.
# mypy: allow-untyped-calls
import re

import sympy

from terms import SUM, Term, symbol

Hazard = tuple[str, str]

# Continuous, but the series at one side of a point runs onto another branch at the other side. None has an extremum
# with a value between 0.05 and 0.95.
BRANCHES = [
    ("cbrt(u)", "sign(u)*abs(u)**(1/3)"), ("cbrt(u^2)", "abs(u)**(2/3)"), ("cbrt(u^3)", "u"),
    ("cbrt(sin(u))", "sign(sin(u))*abs(sin(u))**(1/3)"), ("u*cbrt(u)", "abs(u)**(4/3)"),
    ("sqrt(u^2)", "abs(u)"), ("sqrt(u^4)", "u**2"), ("sqrt(abs(u))", "sqrt(abs(u))"),
    ("sqrt(1 - cos(u))", "sqrt(2)*abs(sin(u/2))"), ("sqrt(1 - sin(u)^2)", "abs(cos(u))"),
    ("asin(sin(u))", "atan2(sin(u), abs(cos(u)))"), ("acos(cos(u))", "atan2(abs(sin(u)), cos(u))"),
    ("acosh(cosh(u))", "abs(u)"), ("acosh(1 + u^2)", "2*asinh(abs(u)/sqrt(2))"),
    ("asin(2*u/(1 + u^2))", "atan2(2*u, abs(1 - u**2))"), ("abs(u)^(3/2)", "abs(u)**(3/2)"),
    ("max(0, u)^(3/2)", "Max(0, u)**(3/2)"), ("sqrt(max(0, u))", "sqrt(Max(0, u))"), ("u*sign(u)", "abs(u)")]
JUMPS = [("sign(u)", "sign(u)"), ("sign(sin(u))", "sign(sin(u))"), ("atan(1/u)", "sign(u)*pi/2 - atan(u)"),
         ("atan(tan(u))", "atan2(sin(u)*sign(cos(u)), abs(cos(u)))"),
         ("atan(u + 1/u)", "sign(u)*atan2(1 + u**2, abs(u))")]

# Smooth, but within d of a kink or a jump.
NEAR_KINKS = [
    ("u*sqrt(u^2 + d^2)", "u*sqrt(u**2 + d**2)"), ("sqrt(u^2 + d^2)", "sqrt(u**2 + d**2)"),
    ("u/sqrt(u^2 + d^2)", "u/sqrt(u**2 + d**2)"), ("(u^2 + d^2)^(3/2)", "(u**2 + d**2)**(3/2)"),
    ("cbrt(u^2 + d^2)", "(u**2 + d**2)**(1/3)"), ("u*atan(u/d)", "u*atan(u/d)"), ("atan2(u, d)", "atan(u/d)"),
    ("u*tanh(u/d)", "u*tanh(u/d)"), ("u*asinh(u/d)/20", "u*asinh(u/d)/20"),
    ("u*log(u^2 + d^2)/4", "u*log(u**2 + d**2)/4"),
    ("sqrt(sin(u)^2 + d^2)", "sqrt(sin(u)**2 + d**2)"), ("asin(sin(u)/(1 + d))", "asin(sin(u)/(1 + d))")]

# Ordinary values, of which a part overflows once |u| passes 710.
SECH = "(2*exp(-abs(u))/(1 + exp(-2*abs(u))))"
OVERFLOWS = [
    ("1/cosh(u)", SECH), ("1/cosh(u)^2", f"{SECH}**2"), ("1/(1 + exp(-u))", "(1 + tanh(u/2))/2"),
    ("exp(u)/(1 + exp(u))", "(1 + tanh(u/2))/2"), ("sinh(u)/cosh(u)", "tanh(u)"),
    ("log(1 + exp(u))/1000", "(Max(u, 0) + log(1 + exp(-abs(u))))/1000"),
    ("log(cosh(u))/1000", "(abs(u) + log((1 + exp(-2*abs(u)))/2))/1000"),
    ("atan(exp(u))", "pi/4 + atan(tanh(u/2))"), ("exp(u)/(1 + exp(u))^2", "(1 - tanh(u/2)**2)/4")]

# Of height 1 at u = 0, and 0 or nearly so far from it.
PULSES = [
    ("exp(-u^2)", "exp(-u**2)"), ("exp(-u^4)", "exp(-u**4)"), ("1/(1 + u^2)", "1/(1 + u**2)"),
    ("1/(1 + u^8)", "1/(1 + u**8)"), ("(1 + u^2)^(-5/2)", "(1 + u**2)**(-5/2)"), ("1 - tanh(u)^2", f"{SECH}**2"),
    ("1/cosh(u)", SECH), ("max(0, 1 - u^2)^2", "Piecewise(((1 - u**2)**2, u**2 < 1), (0, True))"),
    ("2^(-u^2)", "exp(-log(2)*u**2)"),
    ("(tanh(u + 2) - tanh(u - 2))/(2*tanh(2))", "(tanh(u + 2) - tanh(u - 2))/(2*tanh(2))")]

# Defined for u >= 0 only, and finite at u = 0.
EDGES = [
    ("sqrt(u)", "sqrt(Max(u, 0))"), ("u^(3/2)", "Max(u, 0)**(3/2)"), ("u^0.3", "Max(u, 0)**(3/10)"),
    ("acos(1 - u)", "2*asin(sqrt(Max(u, 0)/2))"), ("acosh(1 + u)", "2*asinh(sqrt(Max(u, 0)/2))"),
    ("asin(1 - u)", "pi/2 - 2*asin(sqrt(Max(u, 0)/2))"), ("sqrt(exp(u) - 1)", "sqrt(Max(exp(u) - 1, 0))")]

# 0/0 at u = 0, with a limit. The reference uses forms in which no terms cancel.
QUOTIENTS = [
    ("sin(u)/u", "sin(u)/u"), ("(1 - cos(u))/u^2", "2*sin(u/2)**2/u**2"), ("u/(1 - exp(-u))", "u/tanh(u/2)/2 + u/2"),
    ("(exp(u) - 1)/(u*exp(u/2))/9", "2*sinh(u/2)/u/9"), ("tanh(u)/u", "tanh(u)/u"), ("atan(u)/u", "atan(u)/u"),
    ("1/u - cos(u)/u", "2*sin(u/2)**2/u"), ("(sin(1 + u) - sin(1))/u", "2*cos(1 + u/2)*sin(u/2)/u"),
    ("(1 - exp(-u^2))/u", "2*exp(-u**2/2)*sinh(u**2/2)/u"), ("u/sinh(u)", "u/sinh(u)"),
    ("log(1 + u^2)/u", "2*atanh(u**2/(2 + u**2))/u")]

# Never negative for u >= 0, and 0 at u = 0. Each comes with its derivative and its integral from 0.
FEEDS = [
    ("u^2/8", "u/4", "u^3/24"), ("sin(u)^2", "sin(2*u)", "u/2 - sin(2*u)/4"), ("1 - cos(u)", "sin(u)", "u - sin(u)"),
    ("u*exp(-5*u)", "(1 - 5*u)*exp(-5*u)", "(1 - (1 + 5*u)*exp(-5*u))/25"),
    ("max(0, u - 1)^3/50", "3*max(0, u - 1)^2/50", "max(0, u - 1)^4/200"), ("u/8", "1/8", "u^2/16"),
    ("u*abs(u - 3)/40", "sign(u - 3)*(2*u - 3)/40", "(sign(u - 3)*(u^3/3 - 3*u^2/2 + 9/2) + 9/2)/40")]


def applied(hazard: Hazard, argument: Term) -> Term:
    text, formula = hazard
    value = sympy.sympify(formula, {"d": symbol("d").value, "u": argument.value})
    return Term(re.sub(r"\bu\b", f"({argument.text})", text), value, SUM)
