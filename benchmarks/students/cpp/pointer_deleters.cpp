#include <cstdio>
#include <iostream>
#include <memory>
int main() {
    auto squares = std::make_unique<int[]>(5);
    for (int i = 1; i < 5; ++i) squares[i] = i * i;
    auto moved = std::move(squares);
    std::cout << moved[0] << moved[4] << !squares << '\n';
    std::unique_ptr<FILE, int (*)(FILE*)> file(fopen("t.txt", "w"), fclose);
    fputs("hi", file.get());
    std::shared_ptr<int> counted(new int(5), [](int* p) {
        std::cout << "deleting " << *p << '\n';
        delete p;
    });
    delete[] moved.release();
}
