"""The families of scenes. Each fills a scene for a size of 1, 2 or 3, which counts its bodies or picks a variant."""
import itertools
from typing import Callable

from runs.scene import (ACCELERATION, CURVATURE, DURATION, FREQUENCY, LENGTH, MASS, NUMBER, SPEED, STIFFNESS, TIME,
                        Scene, total, velocity)
from terms import ONE, TWO, Term, call, number, symbol

Point = tuple[Term, Term]


def gravity(scene: Scene) -> Term:
    return scene.parameter("g", ACCELERATION, 0.8, 2)


def distance_squared(a: Point, b: Point) -> Term:
    return (a[0] - b[0]) ** TWO + (a[1] - b[1]) ** TWO


def greatest(*terms: Term) -> Term:
    """Only the text: the oracles see such a wall as its pieces."""
    return Term(f"max({', '.join(term.text for term in terms)})", 0)


def particles(scene: Scene, count: int, width: float, heights: tuple[float, float], g: Term | None) -> list[Point]:
    points = []
    for i in range(1, count + 1):
        mass = scene.parameter(f"m{i}", MASS, 0.5, 2)
        x, y = scene.coordinate(f"x{i}", LENGTH, -width, width, mass), scene.coordinate(f"y{i}", LENGTH, *heights, mass)
        scene.potential += [mass * g * y] if g else []
        points.append((x, y))
    return points


def disks(scene: Scene, count: int, width: float, heights: tuple[float, float], g: Term | None) -> list[Point]:
    """The walls that a family adds hold the centres, which spares them the radius."""
    return keep_apart(scene, particles(scene, count, width, heights, g))


def keep_apart(scene: Scene, centres: list[Point]) -> list[Point]:
    diameter = scene.parameter("d", LENGTH, 0.7, 1)
    for (i, a), (j, b) in itertools.combinations(enumerate(centres, 1), 2):
        scene.wall(f"pair{i}{j}", distance_squared(a, b) - diameter ** TWO, 2)
    return centres


def each_wall(scene: Scene, name: str, points: list[Point], gap: Callable[[Term, Term], Term], power: int = 1) -> None:
    for i, (x, y) in enumerate(points, 1):
        scene.wall(f"{name}{i}", gap(x, y), power)


def side_walls(scene: Scene, points: list[Point], half_width: Term) -> None:
    each_wall(scene, "left", points, lambda x, y: x + half_width)
    each_wall(scene, "right", points, lambda x, y: half_width - x)


def vibration(scene: Scene) -> Term:
    """Its acceleration may exceed gravity, so that contacts open and close."""
    return scene.parameter("A", LENGTH, 0.05, 0.3) * call("sin", scene.parameter("w", FREQUENCY, 0.5, 3.5) * TIME)


def momentum(scene: Scene, index: int) -> Term:
    return scene.inertia[index, index] * velocity(scene.coordinates[index].term)


def groove(scene: Scene, size: int) -> None:
    centres = disks(scene, size, 1.2, (0, 3.5), gravity(scene))
    a, b = scene.parameter("a", NUMBER, 0.3, 1.5), scene.parameter("b", NUMBER, 0.3, 1.5)
    each_wall(scene, "left", centres, lambda x, y: y + a * x)
    each_wall(scene, "right", centres, lambda x, y: y - b * x)


def jar(scene: Scene, size: int) -> None:
    """Too narrow for the disks to pass each other."""
    centres = disks(scene, max(size, 2), 0.3, (0, 4), gravity(scene))
    side_walls(scene, centres, scene.parameter("b", LENGTH, 0.1, 0.32))
    each_wall(scene, "base", centres, lambda x, y: y)


def pile(scene: Scene, size: int) -> None:
    """Too narrow for all the disks to lie on the base. In the second size two fit exactly, and pass through a cusp."""
    centres = disks(scene, 3 + (size == 3), 0.65, (0, 3.5), gravity(scene))
    side_walls(scene, centres, symbol("d") / TWO if size == 2 else scene.parameter("b", LENGTH, 0.56, 0.64))
    each_wall(scene, "base", centres, lambda x, y: y)


def heap(scene: Scene, size: int) -> None:
    """Two or three rows of disks fall in a bin. Each bounce of one sets off whole accumulations among the others.

    No row fits the bin exactly, since a disk that is to pass through such a row stops the run.
    """
    g, centres = gravity(scene), []
    for i in range((6, 9, 5)[size - 1]):
        (row, place), mass = divmod(i, 3), scene.parameter(f"m{i + 1}", MASS, 0.5, 2)
        x = scene.coordinate(f"x{i + 1}", LENGTH, 1.1 * place - 1.2, 1.1 * place - 1, mass)
        y = scene.coordinate(f"y{i + 1}", LENGTH, 1.2 * row, 1.2 * row + 0.3, mass)
        scene.potential.append(mass * g * y)
        centres.append((x, y))
    side_walls(scene, keep_apart(scene, centres), scene.parameter("b", LENGTH, 1.26, 1.34))
    each_wall(scene, "base", centres, lambda x, y: y)


def box(scene: Scene, size: int) -> None:
    """Tilted, so that the disks gather in a corner."""
    centres = disks(scene, size, 1.2, (0, 2), gravity(scene))
    pull = scene.parameter("pull", ACCELERATION, 0, 1)
    scene.potential += [scene.inertia[2 * i, 2 * i] * pull * x for i, (x, _) in enumerate(centres)]
    half_width = scene.parameter("b", LENGTH, 1.06, 1.4)
    side_walls(scene, centres, half_width)
    each_wall(scene, "base", centres, lambda x, y: y)
    each_wall(scene, "lid", centres, lambda x, y: TWO * half_width - y)


def wedge(scene: Scene, size: int) -> None:
    """An acute corner, into which a force drives the disks."""
    centres = disks(scene, 1 + (size == 3), 3, (0, 1.5), gravity(scene))
    slope, pull = scene.parameter("a", NUMBER, 0.15, 1.2), scene.parameter("pull", ACCELERATION, 0.3, 1.5)
    scene.potential += [scene.inertia[2 * i, 2 * i] * pull * x for i, (x, _) in enumerate(centres)]
    each_wall(scene, "base", centres, lambda x, y: y)
    each_wall(scene, "roof", centres, lambda x, y: slope * x - y)


def stack(scene: Scene, count: int, floor: Term | None) -> None:
    g, diameter = gravity(scene), scene.parameter("d", LENGTH, 0.1, 0.4)
    lowest = floor
    for i in range(1, count + 1):
        mass = scene.parameter(f"m{i}", MASS, 0.3, 3)
        y = scene.coordinate(f"y{i}", LENGTH, 0.6 * (i - 1), 0.6 * i + 0.3, mass)
        scene.potential.append(mass * g * y)
        scene.wall(f"under{i}", y - lowest if lowest else y)
        lowest = y + diameter


def column(scene: Scene, size: int) -> None:
    stack(scene, size + 1, None)


def shaker(scene: Scene, size: int) -> None:
    stack(scene, size, vibration(scene))


def lift(scene: Scene, size: int) -> None:
    """The floor sets off, up or down, and halts again: a kink in time, often met in contact."""
    start, ride = scene.parameter("start", DURATION, 2, 12), scene.parameter("ride", DURATION, 1, 3)
    speed = scene.parameter("u", SPEED, -0.5, 1)
    stack(scene, 1 + (size == 3), speed * (ride + scene.absolute(TIME - start) - scene.absolute(TIME - start - ride))
          / TWO)


def piston(scene: Scene, size: int) -> None:
    centres = disks(scene, 1 + (size > 1), 1, (0, 2), gravity(scene))
    stroke, slope = vibration(scene), scene.parameter("a", NUMBER, 0.2, 1)
    each_wall(scene, "piston", centres, lambda x, y: x - stroke)
    each_wall(scene, "ramp", centres, lambda x, y: y - slope * x)


def bowl(scene: Scene, size: int) -> None:
    """A parabola, which at size 3 is shaken."""
    centres = disks(scene, 1 + (size > 1), 1.2, (0, 2.5), gravity(scene))
    c = scene.parameter("c", CURVATURE, 0.2, 1.2)
    shake = [vibration(scene)] if size == 3 else []
    each_wall(scene, "bowl", centres, lambda x, y: y - c * total([x, *shake]) ** TWO)


def drum(scene: Scene, size: int) -> None:
    """A circle. At size 3 there is no gravity, and the angular momentum is conserved."""
    centres = disks(scene, 1 + (size > 1), 1.5, (-1.5, 1.5), gravity(scene) if size < 3 else None)
    radius = scene.parameter("R", LENGTH, 1.1, 1.6)
    each_wall(scene, "rim", centres, lambda x, y: radius ** TWO - x ** TWO - y ** TWO, 2)
    if size == 3:
        scene.momenta.append(total(x * momentum(scene, 2 * i + 1) - y * momentum(scene, 2 * i)
                                   for i, (x, y) in enumerate(centres)))


def hills(scene: Scene, size: int) -> None:
    """Floors that a sliding particle leaves: a dome, waves, and a ridge with a kink at its top."""
    points = particles(scene, 1, 1.5, (-0.5, 2), gravity(scene))
    (x, y), height = points[0], scene.parameter("h", LENGTH, 0.6, 1.2)
    side_walls(scene, points, scene.parameter("b", LENGTH, 1.5, 2))
    if size == 1:
        scene.wall("base", y)
        scene.wall("dome", call("sqrt", x ** TWO + y ** TWO) - height)
    elif size == 2:
        scene.wall("waves", y - height * call("cos", scene.parameter("k", CURVATURE, 1, 3) * x) / number("3"))
    else:
        scene.wall("ridge", y - height + scene.parameter("a", NUMBER, 0.2, 1) * scene.absolute(x))


def corner(scene: Scene, size: int) -> None:
    """A groove or a trough that is written as one wall."""
    (x, y), = particles(scene, 1, 1.5, (0, 2), gravity(scene))
    a, b = scene.parameter("a", NUMBER, 0.3, 1.5), scene.parameter("b", LENGTH, 0.2, 0.8)
    if size == 1:
        scene.wall("groove", y - a * Term(f"abs({x.text})", 0), pieces=[y - a * x, y + a * x])
    else:
        floors = [a * x, -x] if size == 2 else [number("0"), a * (x - b), -a * (x + b)]
        scene.wall("groove", y - greatest(*floors), pieces=[y - floor for floor in floors])


def rounded(scene: Scene, size: int) -> None:
    """A groove with a rounded tip. A particle that lost its energy would swing in the tip at too high a frequency."""
    (x, y), = particles(scene, 1, 1, (0.5, 2), gravity(scene))
    height, width = scene.parameter("h", LENGTH, 0.7, 1.2), scene.parameter("b", LENGTH, 0.8, 1.5)
    scene.wall("groove", y - height * call("sqrt", (x / width) ** TWO + number(f"1e-{6 * size + 6}")))
    scene.is_elastic = True


def rod(scene: Scene, size: int) -> None:
    """Its ends strike a floor, a groove, or a floor that vibrates."""
    (x, y), = particles(scene, 1, 0.5, (0, 2), gravity(scene))
    half = scene.parameter("l", LENGTH, 0.5, 1)
    angle = scene.coordinate("angle", NUMBER, -1.6, 1.6, scene.inertia[0, 0] * half ** TWO
                             * scene.parameter("k", NUMBER, 0.3, 1))
    across, up = half * call("cos", angle), half * call("sin", angle)
    ends = [(x + across, y + up), (x - across, y - up)]
    if size == 2:
        a = scene.parameter("a", NUMBER, 0.3, 1.5)
        each_wall(scene, "left", ends, lambda x, y: y + a * x)
        each_wall(scene, "right", ends, lambda x, y: y - a * x)
    else:
        floor = [-vibration(scene)] if size == 3 else []
        each_wall(scene, "floor", ends, lambda x, y: total([y, *floor]))
        scene.momenta.append(momentum(scene, 0))


def chain(scene: Scene, size: int) -> None:
    """Masses on rigid links, as constraints. It falls on a floor, or at size 3 hangs from a pivot beside a wall."""
    points = particles(scene, 3 if size == 2 else 2, 1, (-1, 1.5), gravity(scene))
    link, depth = scene.parameter("l", LENGTH, 0.7, 1.2), scene.parameter("b", LENGTH, 0, 0.6)
    scene.constraints += [distance_squared(a, b) - link ** TWO for a, b in zip(points, points[1:])]
    if size == 3:
        scene.constraints.append(points[0][0] ** TWO + points[0][1] ** TWO - link ** TWO)
        each_wall(scene, "side", points, lambda x, y: x + depth)
    else:
        each_wall(scene, "floor", points, lambda x, y: y + depth)
        scene.momenta.append(total(momentum(scene, 2 * i) for i in range(len(points))))


def pendulum(scene: Scene, size: int) -> None:
    """An inertia that depends on the position: a mass on a string in polar coordinates, or a double pendulum."""
    g, mass, link = gravity(scene), scene.parameter("m", MASS, 0.5, 2), scene.parameter("l", LENGTH, 1, 1.5)
    offset = scene.parameter("b", LENGTH, -0.3, 0.5)
    if size == 1:
        r = scene.coordinate("r", LENGTH, 0.8, 1.5, mass)
        angle = scene.coordinate("angle", NUMBER, -2, 2, mass * r ** TWO)
        scene.potential.append(-mass * g * r * call("cos", angle))
        scene.wall("string", link - r)
        scene.wall("hub", r - link / TWO)
        scene.wall("side", r * call("sin", angle) + offset)
        return
    upper = scene.coordinate("upper", NUMBER, -1, 1.5, TWO * mass * link ** TWO)
    lower = scene.coordinate("lower", NUMBER, -1, 1.5, mass * link ** TWO)
    scene.inertia[0, 1] = scene.inertia[1, 0] = mass * link ** TWO * call("cos", upper - lower)
    scene.potential.append(-mass * g * link * (TWO * call("cos", upper) + call("cos", lower)))
    scene.wall("tip", link * (call("sin", upper) + call("sin", lower)) + offset)
    if size == 3:
        scene.wall("knee", link * call("sin", upper) + offset)


def cluster(scene: Scene, size: int) -> None:
    """Free disks that springs pull together."""
    centres = disks(scene, max(size, 2), 1.2, (-1.2, 1.2), None)
    stiffness = scene.parameter("k", STIFFNESS, 0.2, 1)
    scene.potential += [stiffness * distance_squared(a, b) / TWO for a, b in zip(centres, centres[1:])]
    scene.momenta += [total(momentum(scene, 2 * i + axis) for i in range(len(centres))) for axis in (0, 1)]


def wheel(scene: Scene, size: int) -> None:
    """A wheel of spokes with no rim rocks from foot to foot. Each change of foot is a map that renames the angle."""
    g, mass, spoke = gravity(scene), scene.parameter("m", MASS, 0.5, 2), scene.parameter("l", LENGTH, 0.5, 1)
    half, slope = scene.parameter("half", NUMBER, 0.3, 0.7), scene.parameter("slope", NUMBER, 0, 0.1)
    angle = scene.coordinate("angle", NUMBER, -0.7, 0.7, mass * spoke ** TWO)
    scene.potential.append(mass * g * spoke * call("cos", angle))
    rate = "p_angle" if scene.is_hamiltonian else "angle'"
    for name, gap, foot in [("ahead", slope + half - angle, slope - half),
                            ("behind", angle - slope + half, slope + half)]:
        scene.wall(name, gap, 0, map=f"{{ angle -> {foot.text}, {rate} -> {rate}*cos(2*half) }}")


def squeeze(scene: Scene, size: int) -> None:
    """A piston closes on a particle, and no motion goes beyond that."""
    x = scene.coordinate("x", LENGTH, 0, 1, scene.parameter("m", MASS, 0.5, 2))
    width, scene.stop_time = scene.parameter("b", LENGTH, 1, 2), scene.parameter("closing", DURATION, 2, 10)
    scene.wall("end", x)
    scene.wall("piston", width * (ONE - TIME / scene.stop_time) - x)


FAMILIES = [groove, jar, wedge, column, box, pile, rod, chain, pendulum, shaker, piston, lift, bowl, drum, hills,
            corner, rounded, cluster, wheel, squeeze, heap]
