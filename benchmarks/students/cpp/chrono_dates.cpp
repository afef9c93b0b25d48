#include <chrono>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <sstream>
int main() {
    std::tm date = {};
    std::istringstream("2024-03-15 14:30") >> std::get_time(&date, "%Y-%m-%d %H:%M");
    auto when =
        std::chrono::system_clock::from_time_t(std::mktime(&date)) + std::chrono::hours(24 * 20);
    std::time_t t = std::chrono::system_clock::to_time_t(when);
    std::cout << std::put_time(std::localtime(&t), "%A %d %B %Y, %I:%M %p") << '\n'
              << std::ctime(&t);
}
