#include <iostream>
#include <random>
using namespace std;

int main() {
    mt19937_64 gen(7);
    normal_distribution<> height(170, 10);
    uniform_real_distribution<float> unit(0, 1);
    bernoulli_distribution coin(0.3);
    poisson_distribution<int> calls(4);
    exponential_distribution<> wait(2);
    discrete_distribution<> loaded({1, 1, 5});
    binomial_distribution<> heads(10, 0.5);
    for (int i = 0; i < 4; i++)
        cout << height(gen) << ' ' << unit(gen) << ' ' << coin(gen) << ' ' << calls(gen) << ' '
             << wait(gen) << ' ' << loaded(gen) << ' ' << heads(gen) << endl;
}
