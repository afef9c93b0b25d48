#include <iostream>
#include <string>
#include <thread>
#include <vector>
void hello(std::string text) {
    std::cout << text;
    std::cout << 1 << std::flush;
}
int main() {
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; i++) threads.push_back(std::thread(hello, "1"));
    for (auto& t : threads) t.join();
    std::cout << std::endl;
}
