// Two models side by side. A ball is copied in flight, and the copy lands just as the original does.
#include "ball.h"
#include "pendulum.h"

#include <array>
#include <cstdio>
#include <vector>

int main()
{
    std::array<double, pendulum_NPARAM> pendulum_par;
    std::array<double, pendulum_NSTATE> pendulum_x;
    pendulum_sim pendulum;
    pendulum_defaults(pendulum_par.data());
    pendulum_init(0, pendulum_x.data(), pendulum_par.data());
    if (pendulum_start(&pendulum, 0, pendulum_x.data(), pendulum_par.data()) != HAM_OK ||
        pendulum_advance(&pendulum, 10, 0) != HAM_EVENT)
        return 1;
    std::printf("pendulum %.15g\n", pendulum_time(&pendulum));

    std::array<double, ball_NPARAM> ball_par;
    std::array<double, ball_NSTATE> ball_x;
    std::vector<ball_sim> balls(1);
    ball_defaults(ball_par.data());
    ball_init(0, ball_x.data(), ball_par.data());
    if (ball_start(&balls[0], 0, ball_x.data(), ball_par.data()) != HAM_OK ||
        ball_advance(&balls[0], 0.25, 0) != HAM_OK)
        return 1;
    balls.push_back(balls[0]);

    for (ball_sim &ball : balls) {
        while (ball_advance(&ball, 10, 0) == HAM_EVENT)
            if (ham_sim_event(ball_core(&ball)).kind == HAM_CONTACT)
                std::printf("rest %.15g\n", ball_time(&ball));
        std::printf("weight %.15g\n", ham_sim_force(ball_core(&ball), ball_S_ground));
    }
}
