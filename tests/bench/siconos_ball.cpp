// The ball of contact.py in Siconos, by Moreau and Jean's time-stepping with the step that is given.
// Prints the height at t = 2.25, the time from which the ball rests, and the seconds that it took.
#include <SiconosKernel.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>

int main(int argc, char **argv)
{
    const double step = argc > 1 ? std::atof(argv[1]) : 1e-3, end = 4, gravity = 2, e = 0.5, probe = 2.25;
    auto one = [] { return std::make_shared<SimpleMatrix>(1, 1, 1.0); };
    auto ball = std::make_shared<LagrangianLinearTIDS>(std::make_shared<SiconosVector>(1, 1.0),
                                                       std::make_shared<SiconosVector>(1, 0.0), one());
    ball->setFExtPtr(std::make_shared<SiconosVector>(1, -gravity));
    auto system = std::make_shared<NonSmoothDynamicalSystem>(0, end);
    system->insertDynamicalSystem(ball);
    system->link(std::make_shared<Interaction>(std::make_shared<NewtonImpactNSL>(e),
                                               std::make_shared<LagrangianLinearTIR>(one())),
                 ball);
    auto run = std::make_shared<TimeStepping>(system, std::make_shared<TimeDiscretisation>(0, step),
                                              std::make_shared<MoreauJeanOSI>(0.5), std::make_shared<LCP>());
    double height = 0, last_moving = 0;
    const std::clock_t start = std::clock();
    for (; run->hasNextEvent(); run->nextStep()) {
        run->computeOneStep();
        if (std::fabs(run->nextTime() - probe) < step / 2)
            height = (*ball->q())(0);
        if (std::fabs((*ball->velocity())(0)) > gravity * step)
            last_moving = run->nextTime();
    }
    std::printf("%.17g %.17g %g\n", height, last_moving, double(std::clock() - start) / CLOCKS_PER_SEC);
}
