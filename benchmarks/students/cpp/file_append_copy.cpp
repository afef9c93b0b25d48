#include <cstdio>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
void log(const std::string& line) { std::ofstream("log.txt", std::ios::app) << line << std::endl; }
int main() {
    log("started");
    log("stopped");
    {
        std::ifstream from("log.txt");
        std::ofstream to(std::string("copy") + ".txt");
        to << from.rdbuf();
    }
    std::remove("log.txt");
    std::rename("copy.txt", "final.txt");
    std::stringstream whole;
    whole << std::ifstream("final.txt").rdbuf();
    std::cout << whole.str() << std::ifstream("log.txt").good() << '\n';
}
