#include <cstdlib>
#include <cxxabi.h>
#include <iostream>
#include <typeindex>
#include <map>
#include <vector>
struct Animal {
    virtual ~Animal() = default;
};
struct Dog : Animal {};
int main() {
    Dog dog;
    Animal& a = dog;
    std::map<std::type_index, int> seen{{typeid(a), 1}, {typeid(int), 2}};
    std::cout << seen[typeid(Dog)] << (typeid(a).hash_code() == typeid(Dog).hash_code()) << '\n';
    int status;
    char* name =
        abi::__cxa_demangle(typeid(std::pair<Dog, const char*>).name(), nullptr, nullptr, &status);
    std::cout << name << status << '\n';
    std::free(name);
}
