#include <algorithm>
#include <initializer_list>
#include <iostream>
#include <stdexcept>
#include <string>
template <typename T>
class Array {
    T* items = nullptr;
    int count = 0, room = 0;

public:
    Array(std::initializer_list<T> list) {
        for (auto& x : list) add(x);
    }
    Array(const Array& o) : items(new T[o.room]), count(o.count), room(o.room) {
        std::copy(o.items, o.items + count, items);
    }
    ~Array() { delete[] items; }
    void add(const T& x) {
        if (count == room) {
            T* bigger = new T[room = room * 2 + 1];
            std::move(items, items + count, bigger);
            delete[] items;
            items = bigger;
        }
        items[count++] = x;
    }
    T& operator[](int i) {
        if (i < 0 || i >= count) throw std::out_of_range("index " + std::to_string(i));
        return items[i];
    }
    T* begin() { return items; }
    T* end() { return items + count; }
};
int main() {
    Array<std::string> a{"x", "yy", "zzz", "w"};
    auto b = a;
    std::sort(b.begin(), b.end());
    for (auto& s : b) std::cout << s << ' ';
    try {
        a[4] = "no";
    } catch (const std::logic_error& e) {
        std::cout << e.what() << '\n';
    }
}
