#include <iostream>
#include <thread>
int main() {
    std::cout << "starting" << std::endl;
    std::thread t([] {});
}
