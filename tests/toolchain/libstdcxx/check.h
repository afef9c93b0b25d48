// Each program here prints what a part of the library does. The native library is the judge.
#pragma once

#include <cstdio>
#include <exception>
#include <typeinfo>

// Native runs can afford more rounds than interpreted ones.
#ifndef ROUNDS
#define ROUNDS 1
#endif

inline unsigned pick(unsigned count) {
    static unsigned long long state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (state >> 33) % count;
}

template <class Action>
void show_thrown(Action action) {
    try {
        action();
        puts("nothing thrown");
    } catch (const std::exception& error) {
        printf("%s: %s\n", typeid(error).name(), error.what());
    }
}
#define THROWN(...) show_thrown([&] { __VA_ARGS__; })
