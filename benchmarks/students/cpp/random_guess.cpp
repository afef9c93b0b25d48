#include <chrono>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <random>
using namespace std;

int main() {
    random_device rd;
    mt19937 gen(rd());
    default_random_engine other(chrono::system_clock::now().time_since_epoch().count());
    srand(time(0));
    for (int secret :
         {uniform_int_distribution<>(1, 100)(gen), int(other() % 100 + 1), rand() % 100 + 1}) {
        int low = 1, high = 100, tries = 1;
        for (int guess; (guess = (low + high) / 2) != secret; tries++)
            guess < secret ? low = guess + 1 : high = guess - 1;
        cout << (tries <= 7 ? "found within 7 tries" : "too slow") << endl;
    }
}
